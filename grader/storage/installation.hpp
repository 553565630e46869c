// Where this grader and its files are, found from the running program so that it can be moved.
#pragma once

#include <filesystem>
#include <string_view>

namespace workbook {

std::string_view grader_version();
std::filesystem::path running_program();

/// Holds the stand-in runtime: lib/cuda-workbook beside the program, or beside its bin/ folder.
std::filesystem::path library_dir();

/// $WORKBOOK_CACHE, else cuda-workbook in the user's cache folder.
std::filesystem::path cache_dir();

}  // namespace workbook
