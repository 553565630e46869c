#include "sim/checks/barrier_misuse.hpp"

#include <fmt/core.h>

namespace workbook::sim {

void BarrierMisuse::report_different_barriers(Waiter first, Waiter second) {
  findings_.add({FindingKind::barrier, first.split->site(), second.split->site()},
                issuer_of(*first.warp, *first.split), first.split->lanes, [&](Finding& finding) {
                  finding.message = "threads of one block wait at different barriers";
                  finding.other_thread = second.warp->block.position_of(
                      second.warp->first_thread() + first_lane(second.split->lanes));
                  finding.advice =
                      "Every thread of a block must reach the same __syncthreads(), the same "
                      "number of times. Move it out of the branch or loop that only some take.";
                });
}

void BarrierMisuse::note_early_exit(const BlockState& block, Waiter waiter) {
  for (const WarpState& warp : block.warps) {
    if (warp.live == warp.present) continue;
    findings_.add(
        {FindingKind::barrier, waiter.split->site(), 0, Severity::note},
        issuer_of(warp, *waiter.split), warp.present & ~warp.live, [](Finding& finding) {
          finding.message = "some threads of the block end without reaching this barrier";
          finding.advice =
              "That is legal, but whatever those threads would have written for the others is "
              "missing. It is safer to let every thread reach the barrier.";
        });
  }
}

void BarrierMisuse::on(const event::BarrierReleased& released) {
  if (!released.complete || released.barrier.expected != 0) return;
  Waiter first;
  for_each_barrier_waiter(released.block, [&](const WarpState& warp, const Split& split) {
    const Instruction& instruction = split.waiting_at();
    if (split.barrier != released.number || !instruction.as<BarrierForm>().aligned) return;
    if (first.warp == nullptr) first = {&warp, &split};
    if (&instruction != &first.split->waiting_at())
      report_different_barriers(first, {&warp, &split});
  });
  if (first.warp != nullptr) note_early_exit(released.block, first);
}

void BarrierMisuse::on(const event::BarriersDeadlocked& deadlocked) {
  Waiter first, second;
  for_each_barrier_waiter(deadlocked.block, [&](const WarpState& warp, const Split& split) {
    if (first.warp == nullptr) first = second = {&warp, &split};
    if (split.barrier != first.split->barrier) second = {&warp, &split};
  });
  if (first.warp != nullptr) report_different_barriers(first, second);
}

void BarrierMisuse::on(const event::LeftOutOfMask& left_out) {
  findings_.add(
      {FindingKind::barrier, left_out.by.site()}, left_out.by, left_out.lanes,
      [&](Finding& finding) {
        finding.message =
            fmt::format("lane {} calls a warp function with the mask {:#010x}, which leaves it out",
                        first_lane(left_out.lanes), left_out.mask);
        finding.advice =
            "The mask has one bit for each lane that makes the call: 0xffffffff for a whole warp.";
      });
}

void BarrierMisuse::on(const event::LanesMissing& absence) {
  const WarpState& warp = absence.warp;
  const Split& split = absence.split;
  const std::uint32_t absent = first_lane(absence.missing);
  Site elsewhere = 0;
  for (const Split& other : warp.waiting) {
    if (has_lane(other.lanes, absent)) elsewhere = other.site();
  }
  findings_.add(
      {FindingKind::barrier, split.site(), elsewhere}, issuer_of(warp, split), split.lanes,
      [&](Finding& finding) {
        finding.message = fmt::format(
            "the mask {:#010x} of a warp function names lane {}, which never makes the same call",
            warp.member_masks[first_lane(split.lanes)], absent);
        finding.other_thread = warp.block.position_of(warp.first_thread() + absent);
        finding.advice =
            "Every lane in the mask must make the call, with the same mask. Move the call out of "
            "the branch, and let the spare lanes pass a harmless value.";
      });
}

}  // namespace workbook::sim
