#include "tests/support/paths.hpp"

namespace workbook::testing {

std::filesystem::path source_dir() { return WORKBOOK_SOURCE_DIR; }

std::filesystem::path grader_program() {
  return std::filesystem::path(WORKBOOK_BINARY_DIR) / "grader";
}

}  // namespace workbook::testing
