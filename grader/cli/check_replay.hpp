// grader check --replay: repeats a stored result, as for an appeal.
#pragma once

#include "cli/command.hpp"

namespace workbook::cli {

/// Exits as `check` does, and with 2 when the result is not repeated.
int run_replay(const Arguments& arguments);

}  // namespace workbook::cli
