#include "storage/wheel.hpp"

#include "storage/installation.hpp"

namespace workbook {

std::filesystem::path beside_wheel(const std::filesystem::path& path) {
  // The program is cuda_workbook/native/bin/grader.
  const std::filesystem::path package = running_program().parent_path().parent_path().parent_path();
  return package.filename() == "cuda_workbook" ? package.parent_path() / path : "";
}

}  // namespace workbook
