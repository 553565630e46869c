// The sixteen barriers of a block. A thread that has exited counts as having arrived.
#pragma once

#include <array>
#include <cstdint>

#include "sim/execution/warp.hpp"

namespace workbook::sim {

constexpr std::uint32_t kBarriersPerBlock = 16;

/// A barrier instruction's `mode` is one of these, with kAlignedBarrier or not.
enum class BarrierKind : std::uint8_t { sync, arrive, count, all, any };
/// Every thread must come by the same instruction, as with __syncthreads().
constexpr std::uint32_t kAlignedBarrier = 1 << 8;

class Barriers {
 public:
  explicit Barriers(Block& block) : block_(block) {}

  void restart();
  /// The running lanes of `warp` arrive, and wait unless the kind is `arrive`. `threads` is 0 for
  /// the whole block, and `votes` are the lanes whose predicate is true.
  void arrive(Warp& warp, const Instruction& instruction, std::uint32_t number,
              std::uint32_t threads, LaneMask votes);
  void release_complete();
  /// Reports threads that wait for each other, and lets them go on.
  void break_deadlock();

 private:
  struct Barrier {
    PerLane<LaneMask> arrived{};  // By warp.
    std::uint32_t expected = 0, votes = 0, arrivals = 0;
  };

  bool is_complete(const Barrier& barrier) const;
  void release(std::uint32_t number);

  Block& block_;
  std::array<Barrier, kBarriersPerBlock> barriers_;
};

}  // namespace workbook::sim
