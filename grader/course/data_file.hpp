// Arrays in the files that labs use for data: PNG and PNM pictures, and NumPy's .npy.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

constexpr std::uint64_t kMostDataValues = std::uint64_t{1} << 25;

struct DataFile {
  std::vector<double> values;  ///< Channel fastest, then x, y, and so on.
  /// x first, without channels. For .npy, the shape reversed.
  std::vector<std::uint32_t> extents;
  std::uint32_t channels = 1;
  double white = 0;  ///< A picture's greatest value: 255, 65535 or PNM's maxval. 0 for .npy.
};

/// By its suffix, in any case.
bool is_data_file(const std::filesystem::path& name);

/// The format is told from the bytes. Throws Error, naming the file and the cause.
DataFile parse_data_file(std::string_view bytes, const std::string& name);

}  // namespace workbook
