// Whether one path lies within another, whatever links lead there.
#pragma once

#include <algorithm>
#include <filesystem>

namespace workbook {

/// A folder lies within itself.
inline bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code failed;
  const std::filesystem::path outer = canonical(folder, failed);
  if (failed) return false;
  const std::filesystem::path inner = weakly_canonical(absolute(path), failed);
  return std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first == outer.end();
}

}  // namespace workbook
