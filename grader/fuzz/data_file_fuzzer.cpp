// Gives any bytes to the readers of pictures and .npy files, which students' programs write.
#include <cassert>
#include <cstdint>

#include "course/data_file.hpp"
#include "storage/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace workbook;
  try {
    const DataFile file = parse_data_file({reinterpret_cast<const char*>(data), size}, "file");
    std::uint64_t count = file.channels;
    for (const std::uint32_t extent : file.extents) count *= extent;
    assert(file.values.size() == count && count <= kMostDataValues);
    for (const double value : file.values) assert(file.white == 0 || value <= file.white);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
