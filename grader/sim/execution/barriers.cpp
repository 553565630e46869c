#include "sim/execution/barriers.hpp"

#include <utility>

#include "sim/execution/warp.hpp"

namespace workbook::sim {
namespace {

void write_reduction(const WarpState& warp, const Split& split, const Barrier& barrier) {
  using Kind = BarrierForm::Kind;
  const Instruction& instruction = split.waiting_at();
  const Kind kind = instruction.as<BarrierForm>().kind;
  if (kind == Kind::sync) return;
  const Registers registers = warp.registers_of(*split.frame);
  const Operand to = instruction.operand(0);
  if (kind == Kind::count) {
    write_register(registers, to, split.lanes, [&](std::uint32_t) { return barrier.votes; });
  } else {
    const bool result = kind == Kind::all ? barrier.votes == barrier.arrivals : barrier.votes != 0;
    registers.set_predicate(to, result ? kAllLanes : 0, split.lanes);
  }
  split.frame->undefined.clear(to, split.lanes);
}

bool is_complete(const BlockState& block, const Barrier& barrier) {
  std::uint32_t warps = 0;
  bool everyone = true;
  for (const WarpState& warp : block.warps) {
    const bool arrived = (warp.live & ~barrier.arrived[warp.index]) == 0;
    everyone &= arrived;
    warps += arrived && barrier.arrived[warp.index] != 0 ? 1 : 0;
  }
  return everyone || (barrier.expected != 0 && warps * kWarpSize >= barrier.expected);
}

void release_barrier(BlockState& block, Checks& checks, std::uint32_t number, bool complete) {
  const Barrier barrier = std::exchange(block.barriers[number], {});
  checks.announce(event::BarrierReleased{block, number, barrier, complete});
  for (WarpState& warp : block.warps) {
    warp.wake([&](const Split& split) {
      if (split.state != Split::State::at_barrier || split.barrier != number) return false;
      write_reduction(warp, split, barrier);
      return true;
    });
  }
}

}  // namespace

bool Warp::arrive_at_barrier(const Instruction& instruction, std::uint32_t number,
                             std::uint32_t threads, LaneMask votes) {
  Barrier& barrier = state_.block.barriers[number];
  const LaneMask lanes = state_.running.lanes;
  const bool waits = instruction.as<BarrierForm>().kind != BarrierForm::Kind::arrive;
  barrier.arrived[state_.index] |= lanes;
  barrier.expected = threads;
  barrier.votes += votes == 0 ? 0 : lane_count(votes & lanes);
  barrier.arrivals += lanes == kAllLanes ? kWarpSize : lane_count(lanes);
  checks_.announce(event::BarrierArrived{state_, lanes, number, threads, waits});
  if (waits) {
    state_.running.barrier = number;
    state_.suspend(Split::State::at_barrier);
  }
  // At once, since more warps than it counts may be on their way to it.
  if (threads != 0 && is_complete(state_.block, barrier)) {
    release_barrier(state_.block, checks_, number, true);
  }
  return false;
}

void release_complete_barriers(BlockState& block, Checks& checks) {
  for (std::uint32_t number = 0; number < kBarriersPerBlock; ++number) {
    const Barrier& barrier = block.barriers[number];
    if (barrier.arrivals != 0 && is_complete(block, barrier)) {
      release_barrier(block, checks, number, true);
    }
  }
}

void break_barrier_deadlock(BlockState& block, Checks& checks) {
  checks.announce(event::BarriersDeadlocked{block});
  for (std::uint32_t number = 0; number < kBarriersPerBlock; ++number) {
    if (block.barriers[number].arrivals != 0) release_barrier(block, checks, number, false);
  }
}

}  // namespace workbook::sim
