// grader check --replay: repeats a stored result, as for an appeal.
#pragma once

#include <vector>

#include "cli/command.hpp"

namespace workbook::cli {

std::vector<Option> replay_options();

/// Exits as `check` does, and with 2 when the result is not repeated.
int run_replay(const Arguments& arguments);

}  // namespace workbook::cli
