// Points as every report and gradebook shows them.
#pragma once

#include <string>

#include "grading/result.hpp"

namespace workbook::report {

/// To hundredths, so that a total is the sum of the marks as they are shown.
double rounded_points(double points);

/// As in "7", "7.5" or "6.67".
std::string points_text(double points);

/// As in "2/3", or "?/3, not judged yet".
std::string part_score_text(const Part& part);

}  // namespace workbook::report
