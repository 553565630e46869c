#include "teaching/launch_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "device/geometry.hpp"
#include "device/target.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

constexpr std::uint64_t kLargestCount = 1'000'000'000'000'000'000;

std::uint64_t checked_product(std::uint64_t a, std::uint64_t b) {
  if (b != 0 && a > kLargestCount / b)
    throw Error("that is too large: a count may be at most 10^18");
  return a * b;
}

std::uint64_t volume(const Triple& sides) {
  return checked_product(checked_product(sides[0], sides[1]), sides[2]);
}

std::uint64_t rounded_up(std::uint64_t a, std::uint64_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

std::optional<std::uint64_t> whole_number(std::string_view digits) {
  std::uint64_t value = 0;
  const auto [stop, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (problem != std::errc{} || stop != digits.data() + digits.size()) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> typed_count(std::string_view typed) {
  const std::vector<std::string> parts = split(replace_all(trim(typed), "_", ""), 'e');
  std::optional<std::uint64_t> value = whole_number(parts[0]);
  const std::optional<std::uint64_t> zeros = parts.size() == 1 ? 0 : whole_number(parts[1]);
  if (!value || !zeros || *zeros > 18 || parts.size() > 2) return std::nullopt;
  for (std::uint64_t i = 0; i < *zeros; ++i) value = checked_product(*value, 10);
  return checked_product(*value, 1);
}

/// Nothing unless there are one to three numbers with an x between them.
std::vector<std::uint64_t> typed_counts(const std::string& typed) {
  std::vector<std::uint64_t> counts;
  for (const std::string& piece : split(replace_all(lower_case(typed), "×", "x"), 'x')) {
    const std::optional<std::uint64_t> count = typed_count(piece);
    if (!count || counts.size() == 3) return {};
    counts.push_back(*count);
  }
  return counts;
}

bool has_thousands_commas(std::string_view typed) {
  const std::vector<std::string> groups = split(typed, ',');
  return groups[0].size() <= 3 && std::all_of(groups.begin() + 1, groups.end(),
                                              [](const auto& group) { return group.size() == 3; });
}

Triple filled_to_three(const std::vector<std::uint64_t>& sides) {
  Triple triple{1, 1, 1};
  std::copy(sides.begin(), sides.end(), triple.begin());
  return triple;
}

Dim3 as_dim3(const Triple& sides) {
  return {static_cast<std::uint32_t>(sides[0]), static_cast<std::uint32_t>(sides[1]),
          static_cast<std::uint32_t>(sides[2])};
}

Triple walk_sides(const LaunchPlan& plan, const Thread& thread) {
  const Triple start = plan.first_position(thread);
  Triple sides{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    sides[axis] =
        rounded_up(plan.data[axis] - std::min(plan.data[axis], start[axis]), plan.stride(axis));
  }
  return sides;
}

}  // namespace

std::vector<std::uint64_t> parse_shape(std::string_view typed, std::string_view option) {
  auto sides =
      typed_counts(has_thousands_commas(typed) ? replace_all(typed, ",", "") : std::string(typed));
  if (sides.empty()) {
    throw Error(fmt::format("{} takes a size such as 1000, 512x512 or 64x64x64, not \"{}\"", option,
                            typed));
  }
  return sides;
}

std::vector<std::uint64_t> parse_position(std::string_view typed, std::string_view option) {
  const bool bracketed = typed.starts_with('(') && typed.ends_with(')');
  auto position =
      typed_counts(replace_all(bracketed ? typed.substr(1, typed.size() - 2) : typed, ",", "x"));
  if (position.empty()) {
    throw Error(fmt::format("{} takes a position such as 813, 37,55 or 12,21,30, not \"{}\"",
                            option, typed));
  }
  return position;
}

LaunchPlan::LaunchPlan(const std::vector<std::uint64_t>& data_sides,
                       const std::vector<std::uint64_t>& block_sides,
                       const std::vector<std::uint64_t>& grid_sides)
    : dimensions(std::max({data_sides.size(), block_sides.size(), grid_sides.size()})),
      data(filled_to_three(data_sides)),
      block(filled_to_three(block_sides)),
      grid(filled_to_three(grid_sides)),
      grid_given(!grid_sides.empty()) {
  for (std::size_t axis = 0; axis < 3 && !grid_given; ++axis) {
    grid[axis] = rounded_up(data[axis], block[axis]);
  }
  // Every other count is bounded by these.
  volume(data);
  checked_product(volume(grid), volume(block) + kWarpSize);
}

std::uint64_t LaunchPlan::elements() const { return volume(data); }
std::uint64_t LaunchPlan::blocks() const { return volume(grid); }
std::uint64_t LaunchPlan::block_threads() const { return volume(block); }
std::uint64_t LaunchPlan::block_warps() const { return rounded_up(block_threads(), kWarpSize); }

std::uint64_t LaunchPlan::block_wasted_lanes() const {
  return block_warps() * kWarpSize - block_threads();
}

std::uint64_t LaunchPlan::idle_threads() const {
  return threads() - volume({std::min(data[0], stride(0)), std::min(data[1], stride(1)),
                             std::min(data[2], stride(2))});
}

bool LaunchPlan::needs_loop() const {
  return elements() > 0 && (stride(0) < data[0] || stride(1) < data[1] || stride(2) < data[2]);
}

std::optional<std::string> LaunchPlan::broken_limit() const {
  const Triple grid_limit{kTarget.max_grid.x, kTarget.max_grid.y, kTarget.max_grid.z};
  if (block_threads() > UINT32_MAX) {
    return fmt::format("a block has {} threads, and the limit is {}", block_threads(),
                       kMaxThreadsPerBlock);
  }
  if (auto broken = kTarget.broken_launch_limit({}, as_dim3(block))) return broken;
  if (elements() == 0 && !grid_given) return std::nullopt;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (grid[axis] <= UINT32_MAX) continue;
    return fmt::format("gridDim.{} is {}, and the limit is {}", "xyz"[axis], grid[axis],
                       grid_limit[axis]);
  }
  return kTarget.broken_launch_limit(as_dim3(grid), as_dim3(block));
}

Triple LaunchPlan::position_of(std::uint64_t flat_index) const {
  if (dimensions == 1) return {flat_index, 0, 0};
  return {flat_index % data[0], flat_index / data[0] % data[1], flat_index / data[0] / data[1]};
}

std::uint64_t LaunchPlan::flat_index(const Triple& position) const {
  return (position[2] * data[1] + position[1]) * data[0] + position[0];
}

bool LaunchPlan::holds(const Triple& position) const {
  return position[0] < data[0] && position[1] < data[1] && position[2] < data[2];
}

Thread LaunchPlan::thread_at(const Triple& position) const {
  Thread thread;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t start = position[axis] % stride(axis);
    thread.block_idx[axis] = start / block[axis];
    thread.thread_idx[axis] = start % block[axis];
  }
  return thread;
}

Triple LaunchPlan::first_position(const Thread& thread) const {
  Triple position{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    position[axis] = thread.block_idx[axis] * block[axis] + thread.thread_idx[axis];
  }
  return position;
}

std::uint64_t LaunchPlan::walk_length(const Thread& thread) const {
  return volume(walk_sides(*this, thread));
}

Triple LaunchPlan::walk_position(const Thread& thread, std::uint64_t step) const {
  const Triple sides = walk_sides(*this, thread);
  Triple position = first_position(thread);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    position[axis] += step % sides[axis] * stride(axis);
    step /= sides[axis];
  }
  return position;
}

}  // namespace workbook
