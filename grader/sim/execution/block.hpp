// A resident block: its warps, its shared memory and its barriers. It is used again for later
// blocks of the grid, so that memory does not grow with the grid.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/execution/barriers.hpp"
#include "sim/execution/warp.hpp"
#include "sim/memory/address_map.hpp"

namespace workbook::sim {

class Block {
 public:
  explicit Block(LaunchRun& run);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void start(std::uint64_t flat_index);
  /// Runs it to its end, or until it seems to wait for another block. True once it has ended.
  bool run_warps();

  Region* shared_at(std::uint32_t address) {
    return slot_of(address) < shared_.size() ? &shared_[slot_of(address)] : nullptr;
  }

  std::uint64_t flat = 0;
  Dim3 position;
  BlockOrder order;
  std::vector<Warp> warps;
  Barriers barriers;
  /// By finding and warp, the lanes that it has counted.
  std::map<std::pair<std::size_t, std::uint32_t>, LaneMask> counted;

 private:
  LaunchRun& run_;
  std::vector<Region> shared_;
  std::uint64_t held_bytes_ = 0;
};

}  // namespace workbook::sim
