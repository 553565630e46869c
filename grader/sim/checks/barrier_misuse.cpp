#include "sim/checks/barrier_misuse.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

namespace workbook::sim {
namespace {

/// The innermost barriers or calls by which two splits have come differently; nothing if none.
/// Inline, since every warp asks at every barrier.
[[gnu::always_inline]] inline std::optional<std::pair<Site, Site>> where_paths_differ(
    const Split& a, const Split& b) {
  if (&a.waiting_at() != &b.waiting_at()) return std::pair{a.site(), b.site()};
  for (const Frame *one = a.frame.get(), *other = b.frame.get(); one->caller && other->caller;
       one = one->caller.get(), other = other->caller.get()) {
    if (&one->call_instruction() == &other->call_instruction()) continue;
    return std::pair{one->caller->site_of(one->call_instruction()),
                     other->caller->site_of(other->call_instruction())};
  }
  return std::nullopt;
}

}  // namespace

void BarrierMisuse::report_different_barriers(Waiter first, Waiter second) {
  const std::pair<Site, Site> sites =
      where_paths_differ(*first.split, *second.split)
          .value_or(std::pair{first.split->site(), second.split->site()});
  findings_.add({FindingKind::barrier, sites.first, sites.second},
                issuer_of(*first.warp, *first.split), first.split->lanes, [&](Finding& finding) {
                  finding.message = "threads of one block wait at different barriers";
                  finding.other_thread = second.warp->block.position_of(
                      second.warp->first_thread() + first_lane(second.split->lanes));
                  finding.advice =
                      "Every thread of a block must reach the same __syncthreads(), the same "
                      "number of times. Move it out of the branch or loop that only some take.";
                  if (finding.where == finding.other) {
                    finding.advice += " Calls of one function from two places are two barriers.";
                  }
                });
}

void BarrierMisuse::on(const event::BarrierReleased& released) {
  if (!released.complete || released.barrier.expected != 0) return;
  Waiter first;
  for_each_barrier_waiter(released.block, [&](const WarpState& warp, const Split& split) {
    const Instruction& instruction = split.waiting_at();
    if (split.barrier != released.number || !instruction.as<BarrierForm>().aligned) return;
    if (first.warp == nullptr) first = {&warp, &split};
    if (where_paths_differ(*first.split, split)) report_different_barriers(first, {&warp, &split});
  });
}

void BarrierMisuse::on(const event::BarriersDeadlocked& deadlocked) {
  Waiter first, second;
  for_each_barrier_waiter(deadlocked.block, [&](const WarpState& warp, const Split& split) {
    if (first.warp == nullptr) first = second = {&warp, &split};
    if (split.barrier != first.split->barrier) second = {&warp, &split};
  });
  if (first.warp != nullptr) report_different_barriers(first, second);
}

void BarrierMisuse::on(const event::BadShuffleWidth& bad) {
  findings_.add({FindingKind::barrier, bad.by.site()}, bad.by, bad.lanes, [&](Finding& finding) {
    finding.message =
        fmt::format("a shuffle has the width {}, which is not 1, 2, 4, 8, 16 or 32", bad.width);
    finding.advice =
        "With any other width its result is undefined. For other groups, work out the source lane "
        "yourself and leave the width out.";
  });
}

void BarrierMisuse::on(const event::Exchanged& exchanged) {
  const auto& form = exchanged.by.instruction.as<CollectiveForm>();
  // Picking one lane among those that happen to be here is what __activemask() is for.
  if (!form.by_active_mask || form.kind >= Collective::shuffle_index) return;
  findings_.add({FindingKind::barrier, exchanged.by.site(), 0, Severity::note}, exchanged.by,
                exchanged.lanes, [](Finding& finding) {
                  finding.message = "the mask of this shuffle comes from __activemask()";
                  finding.advice =
                      "That names the lanes that happen to run together, which on a GPU may be "
                      "fewer than you mean. Use 0xffffffff, or __ballot_sync() before the branch.";
                });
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
