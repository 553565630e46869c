#include "device/geometry.hpp"

#include <fmt/core.h>

namespace workbook {

std::string format_position(Dim3 position, Dim3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", position.x, position.y, position.z);
  if (shape.y > 1) return fmt::format("({}, {})", position.x, position.y);
  return std::to_string(position.x);
}

}  // namespace workbook
