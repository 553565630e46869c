// Points as every report and gradebook shows them.
#pragma once

#include <string>

namespace workbook::report {

/// To hundredths, so that a total is the sum of the marks as they are shown.
double rounded_points(double points);

/// As in "7", "7.5" or "6.67".
std::string points_text(double points);

}  // namespace workbook::report
