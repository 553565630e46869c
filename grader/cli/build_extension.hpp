// `grader --build-extension REQUEST.json`, which `cuda_workbook.load` runs.
#pragma once

#include <string>

namespace workbook::cli {

/// Prints one JSON object, and returns the exit code.
int build_extension(const std::string& request_file);

}  // namespace workbook::cli
