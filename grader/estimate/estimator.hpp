// Backends whose launches come with estimates.
#pragma once

#include <memory>

#include "device/card.hpp"
#include "grading/backend.hpp"
#include "toolchain/toolkit.hpp"

namespace workbook::estimate {

enum class Estimating {
  timed_launches,  ///< Those whose time the program reads.
  all_launches,
  /// All launches, of which only a few blocks then run. Outputs and findings mean nothing.
  samples_only,
};

/// `simulator` is a backend whose devices heed a launch's profiler.
std::shared_ptr<Backend> with_estimates(std::shared_ptr<Backend> simulator, const Toolkit& toolkit,
                                        const Card& card, Estimating what);

}  // namespace workbook::estimate
