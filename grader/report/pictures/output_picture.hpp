// A picture of what a run did to one output.
#pragma once

#include <string>
#include <vector>

#include "grading/result.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// Whether any element is wrong, missing or written twice, or anything outside was written.
bool shows_trouble(const OutputMap& output);

/// A strip, a map or slices, by the output's shape, with a zoom on the first trouble and a legend.
std::string draw_output(const OutputMap& output, const std::vector<LaunchRecord>& launches,
                        const Style& style);

}  // namespace workbook
