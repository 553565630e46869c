#include "sim/memory/element.hpp"

#include <fmt/core.h>

namespace workbook::sim {

ArrayElement element_at(const Array& array, std::int64_t offset, std::uint32_t access_bytes) {
  const std::int64_t size = array.element_bytes != 0 ? array.element_bytes : access_bytes;
  offset += static_cast<std::int64_t>(array.bytes_before);
  const std::int64_t index = offset / size - (offset % size < 0 ? 1 : 0);
  return {array.name.empty() ? "array" : array.name, index, array.allocation_bytes() / size};
}

std::string format_element(const ArrayElement& element) {
  return fmt::format("{}[{}]", element.array, element.index);
}

}  // namespace workbook::sim
