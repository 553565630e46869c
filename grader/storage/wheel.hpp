// What pip has put beside a grader that came in a wheel.
#pragma once

#include <filesystem>

namespace workbook {

/// `path` in Python's site-packages. Empty if this grader is not from a wheel.
std::filesystem::path beside_wheel(const std::filesystem::path& path);

}  // namespace workbook
