#include "device/geometry.hpp"

#include <fmt/core.h>

namespace workbook {
namespace {

std::optional<std::string> broken_side_limit(const char* name, const char* members, Dim3 shape,
                                             Dim3 limit) {
  const std::uint32_t sides[] = {shape.x, shape.y, shape.z};
  const std::uint32_t limits[] = {limit.x, limit.y, limit.z};
  for (int axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    if (sides[axis] == 0) {
      return fmt::format("the {} has zero {} ({}Dim.{} is 0), and a launch needs at least one",
                         name, members, name, letter);
    }
    if (sides[axis] > limits[axis]) {
      return fmt::format("{}Dim.{} is {}, and the limit is {}", name, letter, sides[axis],
                         limits[axis]);
    }
  }
  return std::nullopt;
}

}  // namespace

std::string format_position(Dim3 position, Dim3 shape) {
  if (shape.z > 1) return fmt::format("({}, {}, {})", position.x, position.y, position.z);
  if (shape.y > 1) return fmt::format("({}, {})", position.x, position.y);
  return std::to_string(position.x);
}

std::optional<std::string> broken_launch_limit(Dim3 grid, Dim3 block) {
  if (block.count() > kMaxThreadsPerBlock) {
    return fmt::format("a block has {} threads, and the limit is {}", block.count(),
                       kMaxThreadsPerBlock);
  }
  if (auto broken = broken_side_limit("block", "threads", block, kMaxBlock)) return broken;
  return broken_side_limit("grid", "blocks", grid, kMaxGrid);
}

}  // namespace workbook
