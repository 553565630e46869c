// What to try, given what binds a launch.
#pragma once

#include <string>
#include <vector>

#include "estimate/model.hpp"

namespace workbook::estimate {

/// The likeliest gain first. `estimate` lacks only its advice.
std::vector<std::string> advise(const Card& card, const SampledLaunch& launch,
                                const Estimate& estimate);

}  // namespace workbook::estimate
