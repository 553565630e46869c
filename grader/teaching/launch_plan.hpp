// The arithmetic of a launch: how blocks cover data, and which thread has which element.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

/// A shape or a position, x first. Wider than Dim3, to hold launches that are too large.
using Triple = std::array<std::uint64_t, 3>;

/// Reads "512x512" or "37,55"; in a shape, "1,000,000" and "1e6" are one number.
/// Throws Error, naming `option`.
std::vector<std::uint64_t> parse_shape(std::string_view typed, std::string_view option);
std::vector<std::uint64_t> parse_position(std::string_view typed, std::string_view option);

struct Thread {
  Triple block_idx{}, thread_idx{};
};

/// One thread for each element, or with too small a grid, a grid-stride loop on each axis.
struct LaunchPlan {
  /// With no `grid`, the smallest that covers the data. Throws Error when too large to count.
  LaunchPlan(const std::vector<std::uint64_t>& data_sides,
             const std::vector<std::uint64_t>& block_sides,
             const std::vector<std::uint64_t>& grid_sides = {});

  std::size_t dimensions = 1;
  Triple data{}, block{}, grid{};
  bool grid_given = false;

  std::uint64_t elements() const;
  std::uint64_t blocks() const;
  std::uint64_t block_threads() const;
  std::uint64_t threads() const { return blocks() * block_threads(); }
  std::uint64_t idle_threads() const;
  std::uint64_t block_warps() const;
  std::uint64_t block_wasted_lanes() const;
  std::uint64_t wasted_lanes() const { return blocks() * block_wasted_lanes(); }
  /// The number of threads along an axis.
  std::uint64_t stride(std::size_t axis) const { return grid.at(axis) * block.at(axis); }
  bool needs_loop() const;
  /// The limit that it breaks. No blocks for no data is not one: that launch is skipped.
  std::optional<std::string> broken_limit() const;

  Triple position_of(std::uint64_t flat_index) const;
  std::uint64_t flat_index(const Triple& position) const;
  bool holds(const Triple& position) const;
  Thread thread_at(const Triple& position) const;
  /// Where the thread starts, which may lie outside the data.
  Triple first_position(const Thread& thread) const;
  std::uint64_t walk_length(const Thread& thread) const;
  /// The position of its `step`th element, from 0; x runs fastest.
  Triple walk_position(const Thread& thread, std::uint64_t step) const;
};

}  // namespace workbook
