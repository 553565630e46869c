// `grader --serve-extension LIBRARY`, which `cuda_workbook.load` starts for each extension.
#pragma once

#include "cli/command.hpp"

namespace workbook::cli {

/// Takes the options of `run`. Standard input is the socket to the interpreter.
int serve_extension(const Arguments& arguments);

/// Prints where the grader's library folder and its cache are, as JSON.
int print_extension_folders();

}  // namespace workbook::cli
