#include "sim/execution/barriers.hpp"

#include <algorithm>
#include <utility>

#include "sim/checks/barrier_misuse.hpp"
#include "sim/execution/launch_run.hpp"

namespace workbook::sim {
namespace {

BarrierKind barrier_kind(const Instruction& instruction) {
  return static_cast<BarrierKind>(instruction.operation.mode % kAlignedBarrier);
}

void write_reduction(const Warp& warp, const Split& split, std::uint32_t votes,
                     std::uint32_t voters) {
  const Instruction& instruction = split.waiting_at();
  const BarrierKind kind = barrier_kind(instruction);
  const Registers registers = warp.registers_of(*split.frame);
  if (kind == BarrierKind::count) {
    write_register(registers, instruction.operand(0), split.lanes,
                   [votes](std::uint32_t) { return votes; });
  } else if (kind != BarrierKind::sync) {
    const bool result = kind == BarrierKind::all ? votes == voters : votes != 0;
    registers.set_predicate(instruction.operand(0), result ? kAllLanes : 0, split.lanes);
  }
}

}  // namespace

void Barriers::restart() {
  for (Barrier& barrier : barriers_) {
    if (barrier.arrivals != 0) barrier = {};
  }
}

void Barriers::arrive(Warp& warp, const Instruction& instruction, std::uint32_t number,
                      std::uint32_t threads, LaneMask votes) {
  Barrier& barrier = barriers_[number];
  const LaneMask lanes = warp.running.lanes;
  barrier.arrived[warp.index] |= lanes;
  barrier.expected = threads;
  barrier.votes += votes == 0 ? 0 : lane_count(votes & lanes);
  barrier.arrivals += lanes == kAllLanes ? kWarpSize : lane_count(lanes);
  if (threads != 0) {
    for (const std::uint32_t lane : EachLane{lanes}) {
      block_.order.release(warp.first_thread() + lane, number, Scope::block);
    }
    warp.run.check_ordering_footprint();
  }
  if (barrier_kind(instruction) != BarrierKind::arrive) {
    warp.running.barrier = number;
    warp.suspend(Split::State::at_barrier);
  }
  // At once, since more warps than it counts may be on their way to it.
  if (threads != 0 && is_complete(barrier)) release(number);
}

bool Barriers::is_complete(const Barrier& barrier) const {
  std::uint32_t warps = 0;
  bool everyone = true;
  for (const Warp& warp : block_.warps) {
    const bool arrived = (warp.live & ~barrier.arrived[warp.index]) == 0;
    everyone &= arrived;
    warps += arrived && barrier.arrived[warp.index] != 0 ? 1 : 0;
  }
  return everyone || (barrier.expected != 0 && warps * kWarpSize >= barrier.expected);
}

void Barriers::release_complete() {
  for (std::uint32_t number = 0; number < kBarriersPerBlock; ++number) {
    if (barriers_[number].arrivals == 0 || !is_complete(barriers_[number])) continue;
    if (barriers_[number].expected == 0) check_block_barrier(block_, number);
    release(number);
  }
}

void Barriers::break_deadlock() {
  report_barrier_deadlock(block_);
  for (std::uint32_t number = 0; number < kBarriersPerBlock; ++number) {
    if (barriers_[number].arrivals != 0) release(number);
  }
}

void Barriers::release(std::uint32_t number) {
  const Barrier barrier = std::exchange(barriers_[number], {});
  if (barrier.expected == 0) block_.order.barrier();
  bool counted = false;
  for (Warp& warp : block_.warps) {
    warp.wake([&](const Split& split) {
      if (split.state != Split::State::at_barrier || split.barrier != number) return false;
      if (!std::exchange(counted, true)) ++warp.run.counters_of(split.waiting_at()).barriers;
      write_reduction(warp, split, barrier.votes, barrier.arrivals);
      for (const std::uint32_t lane : EachLane{barrier.expected == 0 ? 0 : split.lanes}) {
        block_.order.atomic_read(warp.first_thread() + lane, number);
      }
      return true;
    });
  }
}

}  // namespace workbook::sim
