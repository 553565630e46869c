#include "sim/checks/barrier_misuse.hpp"

#include <fmt/core.h>

#include "sim/execution/launch_run.hpp"

namespace workbook::sim {
namespace {

struct Waiter {
  Warp* warp = nullptr;
  const Split* split = nullptr;

  Site site() const { return warp->site_of(split->waiting_at(), *split->frame); }
};

template <typename Visit>
void for_each_waiter(Block& block, const Visit& visit) {
  for (Warp& warp : block.warps) {
    for (const Split& split : warp.waiting) {
      if (split.state == Split::State::at_barrier) visit(Waiter{&warp, &split});
    }
  }
}

void report_different_barriers(Waiter first, Waiter second) {
  LaunchRun& run = first.warp->run;
  run.findings.add({FindingKind::barrier, first.site(), second.site()}, *first.warp,
                   first.split->lanes, [&](Finding& finding) {
                     finding.message = "threads of one block wait at different barriers";
                     finding.other_thread =
                         run.position_of(*second.warp, first_lane(second.split->lanes));
                     finding.advice =
                         "Every thread of a block must reach the same __syncthreads(), the same "
                         "number of times. Move it out of the branch or loop that only some take.";
                   });
}

void note_early_exit(Block& block, Waiter waiter) {
  for (Warp& warp : block.warps) {
    if (warp.live == warp.present) continue;
    warp.run.findings.add(
        {FindingKind::barrier, waiter.site(), 0, Severity::note}, warp, warp.present & ~warp.live,
        [](Finding& finding) {
          finding.message = "some threads of the block end without reaching this barrier";
          finding.advice =
              "That is legal, but whatever those threads would have written for the others is "
              "missing. It is safer to let every thread reach the barrier.";
        });
  }
}

}  // namespace

void check_block_barrier(Block& block, std::uint32_t number) {
  Waiter first;
  for_each_waiter(block, [&](Waiter waiter) {
    const Instruction& instruction = waiter.split->waiting_at();
    if (waiter.split->barrier != number || (instruction.operation.mode & kAlignedBarrier) == 0)
      return;
    if (first.warp == nullptr) first = waiter;
    if (&instruction != &first.split->waiting_at()) report_different_barriers(first, waiter);
  });
  if (first.warp != nullptr) note_early_exit(block, first);
}

void report_barrier_deadlock(Block& block) {
  Waiter first, second;
  for_each_waiter(block, [&](Waiter waiter) {
    if (first.warp == nullptr) first = second = waiter;
    if (waiter.split->barrier != first.split->barrier) second = waiter;
  });
  if (first.warp != nullptr) report_different_barriers(first, second);
}

void report_absent_from_mask(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  warp.run.findings.add(
      {FindingKind::barrier, warp.site_of(instruction)}, warp, lanes, [&](Finding& finding) {
        const std::uint32_t lane = first_lane(lanes);
        finding.message =
            fmt::format("lane {} calls a warp function with the mask {:#010x}, which leaves it out",
                        lane, warp.member_masks[lane]);
        finding.advice =
            "The mask has one bit for each lane that makes the call: 0xffffffff for a whole warp.";
      });
}

void report_missing_lanes(Warp& warp, const Split& split, LaneMask missing) {
  const std::uint32_t absent = first_lane(missing);
  Site elsewhere = 0;
  for (const Split& other : warp.waiting) {
    if (has_lane(other.lanes, absent)) elsewhere = warp.site_of(other.waiting_at(), *other.frame);
  }
  warp.run.findings.add(
      {FindingKind::barrier, warp.site_of(split.waiting_at(), *split.frame), elsewhere}, warp,
      split.lanes, [&](Finding& finding) {
        finding.message = fmt::format(
            "the mask {:#010x} of a warp function names lane {}, which never makes the same call",
            warp.member_masks[first_lane(split.lanes)], absent);
        finding.other_thread = warp.run.position_of(warp, absent);
        finding.advice =
            "Every lane in the mask must make the call, with the same mask. Move the call out of "
            "the branch, and let the spare lanes pass a harmless value.";
      });
}

}  // namespace workbook::sim
