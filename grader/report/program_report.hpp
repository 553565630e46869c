// The report of `grader run`, as text for a terminal.
#pragma once

#include <string>

#include "grading/result.hpp"
#include "report/terminal/style.hpp"

namespace workbook::report {

/// Empty when there is nothing to say, so that a clean program's streams are its own.
std::string program_text(const ProgramResult& program, bool with_profile, const Style& style,
                         bool with_assembly = false);

}  // namespace workbook::report
