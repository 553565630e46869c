// The readers behind parse_data_file. Each throws Error with the cause alone.
#pragma once

#include <cstdint>
#include <string_view>

#include "course/data_file.hpp"

namespace workbook::formats {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// A palette is looked up, and grey of fewer than 8 bits is scaled to 8. Gamma is ignored.
DataFile read_png(std::string_view bytes);
/// P1 to P6. As in every other picture, a bitmap's 0 is black, though the file has 1 for that.
DataFile read_pnm(std::string_view bytes);
DataFile read_npy(std::string_view bytes);

/// How many values the extents and channels call for. Throws Error past kMostDataValues.
std::size_t checked_count(const DataFile& file);

/// Throws Error unless `data` has `needed` bytes or more.
void require_bytes(std::string_view data, std::size_t needed);

inline std::uint64_t unsigned_from(std::string_view bytes, bool big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  return value;
}

}  // namespace workbook::formats
