// The report as JUnit XML, which GitLab, Jenkins and most other CI systems show.
#pragma once

#include <string>

#include "grading/result.hpp"

namespace workbook::report {

/// A suite for each cell and a test for each case. A cell that fails outside its cases, or is not
/// started, has a failing test of its own. `unsupported` is an error: not a failure, nor a pass.
std::string to_junit(const Report& report);

}  // namespace workbook::report
