// A warp: a list of splits, which are sets of lanes at one place in the code.
//
// Splits rejoin at the immediate post-dominator of the branch that parted them. Rejoining is
// optional: lanes wait at a join only while the others can get there without them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/execution/frame.hpp"

namespace workbook::sim {

class Block;

struct Join {
  std::uint32_t at = 0;
  const Frame* frame = nullptr;
  LaneMask lanes = 0;
  std::shared_ptr<Join> outer;
};

struct Split {
  enum class State : std::uint8_t { ready, yielded, at_join, at_barrier, at_collective };

  std::uint32_t next = 0;  ///< The instruction to run next.
  LaneMask lanes = 0;
  State state = State::ready;
  std::uint8_t barrier = 0;
  std::shared_ptr<Frame> frame;
  std::shared_ptr<Join> join;

  /// The barrier or collective that it waits at.
  const Instruction& waiting_at() const { return frame->function.code[next - 1]; }
};

class Warp {
 public:
  Warp(LaunchRun& run, Block& block, std::uint32_t index);

  void start();
  /// Runs until every lane has exited, waits for another warp, or has yielded.
  void run_lanes();
  bool has(Split::State state) const;
  /// Makes ready again the splits that `wakes` accepts, merging those at one place.
  template <typename Wakes>
  void wake(const Wakes& wakes) {
    for (Split& split : waiting) {
      if (wakes(split)) split.state = Split::State::ready;
    }
    if (waiting.size() > 1) merge_ready();
  }

  // What instructions do to the running split.
  void suspend(Split::State state);
  /// Has the running lanes meet again at `at` of this frame, after parting.
  void plan_join(std::uint32_t at);
  /// Sends some of the running lanes their own way.
  Split& split_off(LaneMask lanes, std::uint32_t next);
  void exit_running();
  /// Notes what a read that may be polling has seen.
  void polled(std::uint64_t seen) { poll_ = (poll_ + seen + 1) * 0x9e3779b97f4a7c15; }
  /// At the end of a round of a loop: whether to let others run, since they may be waited for.
  bool should_yield();

  Frame& frame() const { return *running.frame; }
  Registers registers_of(Frame& frame) const { return {{frame.rows.data(), registers.rows[1]}}; }
  /// The student's line: that of the instruction, else of the nearest call to lead to it.
  Site site_of(const Instruction& instruction, const Frame& frame) const;
  Site site_of(const Instruction& instruction) const { return site_of(instruction, frame()); }
  std::uint32_t first_thread() const { return index * kWarpSize; }

  Registers registers;
  LaunchRun& run;
  Block& block;
  const std::uint32_t index;
  const LaneMask present;  ///< A block's last warp may be short.
  LaneMask live = 0;
  Split running;
  std::vector<Split> waiting;
  PerLane<LaneMask> member_masks{};  ///< Of the lanes that are at a collective.

 private:
  void interpret();
  bool choose_split();
  bool release_from_join(bool complete_only);
  void arrive_at_join();
  void merge_ready();

  std::shared_ptr<Frame> kernel_frame_;
  std::uint64_t poll_ = 0, last_poll_ = 0;
  std::uint32_t polling_rounds_ = 0;
};

}  // namespace workbook::sim
