// What a launch's arguments may point to.
#pragma once

#include <cstring>
#include <vector>

#include "device/launch.hpp"

namespace workbook {

/// Every aligned word, since a struct may hold pointers too.
inline std::vector<DevicePointer> pointers_among(const std::vector<Bytes>& arguments) {
  std::vector<DevicePointer> pointers;
  for (const Bytes& argument : arguments) {
    for (std::size_t at = 0; at + sizeof(DevicePointer) <= argument.size();
         at += sizeof(DevicePointer)) {
      std::memcpy(&pointers.emplace_back(), &argument[at], sizeof(DevicePointer));
    }
  }
  return pointers;
}

}  // namespace workbook
