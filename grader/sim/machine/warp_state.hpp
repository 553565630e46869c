// A warp: a list of splits, which are sets of lanes at one place in the code.
//
// Splits reconverge at the immediate post-dominator of the branch at which they diverged. That is
// optional: lanes wait there only while the others can get there without them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "sim/base/mixed.hpp"
#include "sim/machine/frame.hpp"
#include "sim/memory/footprint.hpp"

namespace workbook::sim {

struct BlockState;

struct Reconvergence {
  std::uint32_t at = 0;
  const Frame* frame = nullptr;
  LaneMask lanes = 0;
  std::shared_ptr<Reconvergence> outer;
};

struct Split {
  enum class State : std::uint8_t {
    ready,
    yielded,
    at_reconvergence,
    at_barrier,
    at_collective,
    at_aligned,  ///< An instruction that all 32 lanes must run together.
  };

  std::uint32_t next = 0;  ///< The instruction to run next.
  LaneMask lanes = 0;
  State state = State::ready;
  std::uint8_t barrier = 0;
  std::shared_ptr<Frame> frame;
  std::shared_ptr<Reconvergence> reconvergence;

  /// As std::swap, whose wide copies stall on the fields that were just set.
  void swap(Split& other) {
    std::swap(next, other.next);
    std::swap(lanes, other.lanes);
    std::swap(state, other.state);
    std::swap(barrier, other.barrier);
    frame.swap(other.frame);
    reconvergence.swap(other.reconvergence);
  }

  /// The barrier or collective that it waits at.
  const Instruction& waiting_at() const { return frame->function.code[next - 1]; }
  Site site() const { return frame->site_of(waiting_at()); }
};

/// An asynchronous copy that some of its lanes have not waited for.
struct PendingCopy {
  Footprint destination;
  PerLane<std::uint32_t> groups;  ///< How many each lane had committed before it.
  std::shared_ptr<Frame> frame;
  const Instruction* instruction;
  LaneMask tracked = 0;  ///< An mbarrier waits for these lanes' copies too.
};

constexpr std::uint32_t kWarpsPerWarpgroup = 4;

/// Asynchronous operations are waited for in groups, which are numbered from 0.
struct CommitGroups {
  std::uint32_t committed = 0, completed = 0;

  /// How many are complete after a wait that lets the newest `left` run on.
  std::uint32_t due(std::uint64_t left) const {
    return left >= committed - completed ? completed : committed - static_cast<std::uint32_t>(left);
  }
};

/// What a warp has asked of the tensor cores and the copy engine.
struct AsyncWork {
  PerLane<CommitGroups> bulk_copies;
  CommitGroups products;
  bool has_fenced_products = false;
  /// The wgmma whose result a register has: its site, and how many groups must be complete.
  struct Hold {
    Site site = 0;
    std::uint32_t groups = 0;
  };
  std::vector<Hold> held;
};

struct WarpState {
  WarpState(LaunchState& launch, BlockState& block, std::uint32_t index);

  /// Puts every lane at the start of the kernel.
  void start();
  bool has(Split::State state) const {
    return std::any_of(waiting.begin(), waiting.end(),
                       [state](const Split& split) { return split.state == state; });
  }
  /// Makes ready again the splits that `wakes` accepts, merging those at one place.
  template <typename Wakes>
  void wake(const Wakes& wakes) {
    for (Split& split : waiting) {
      if (wakes(split)) split.state = Split::State::ready;
    }
    if (waiting.size() > 1) merge_ready();
  }
  void suspend(Split::State state);

  Frame& frame() const { return *running.frame; }
  Registers registers_of(Frame& frame) const { return {{frame.rows.data(), registers.rows[1]}}; }
  std::uint32_t first_thread() const { return index * kWarpSize; }

  Registers registers;
  LaunchState& launch;
  BlockState& block;
  const std::uint32_t index;
  const LaneMask present;  ///< A block's last warp may be short.
  LaneMask live = 0;
  std::uint64_t executed = 0;  ///< Instructions, up to its present turn.
  Split running;
  std::vector<Split> waiting;
  PerLane<LaneMask> member_masks{};      ///< Of the lanes that are at a collective.
  PerLane<std::uint32_t> copy_groups{};  ///< How many groups of copies each lane has committed.
  std::vector<PendingCopy> copies;
  AsyncWork async;
  /// At the cluster's barrier: in its present phase, and in the last one but still to wait.
  LaneMask cluster_arrived = 0, cluster_passed = 0;
  std::uint32_t asked_registers = 0;  ///< For a thread, by setmaxnreg.

  /// Tells a loop that waits for another thread from one that works.
  struct Polling {
    std::uint64_t seen = 0, seen_before = 0;  ///< Digests of this round's reads, and the last's.
    std::uint32_t rounds = 0;
    /// Its last compare-and-swap, if that changed nothing in any lane.
    const Instruction* retried = nullptr;

    void saw(std::uint64_t value) { seen += mixed(value); }
  } polling;

  /// Lanes that are apart run one after another, so a warp drifts only a few times.
  struct Drift {
    bool has_parted = false;
    std::uint8_t missed_reconvergences = 0;
  } drift;

 private:
  void merge_ready();

  std::shared_ptr<Frame> kernel_frame_;
};

}  // namespace workbook::sim
