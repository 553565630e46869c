// Where the tests find the checkout and the programs built from it.
#pragma once

#include <filesystem>

namespace workbook::testing {

std::filesystem::path source_dir();
std::filesystem::path grader_program();

}  // namespace workbook::testing
