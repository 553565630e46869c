#include "sim/execution/collectives.hpp"

#include <vector>

#include "sim/execution/exchange.hpp"
#include "sim/execution/warp.hpp"

namespace workbook::sim {
namespace {

/// Those of `lanes` whose masks name only lanes that have exited, or are here with the same mask.
LaneMask complete_groups(const WarpState& warp, LaneMask lanes) {
  LaneMask complete = 0;
  for (LaneMask rest = lanes; rest != 0;) {
    const LaneMask mask = warp.member_masks[first_lane(rest)];
    LaneMask same = 0;
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      same |= warp.member_masks[lane] == mask ? kLaneBits[lane] : 0;
    }
    same &= lanes;
    if (same == (mask & warp.live)) complete |= same;
    rest &= ~same;
  }
  return complete;
}

LaneMask lanes_waiting_at(const WarpState& warp, Collective kind) {
  LaneMask lanes = 0;
  for (const Split& split : warp.waiting) {
    if (split.state == Split::State::at_collective &&
        split.waiting_at().as<CollectiveForm>().kind == kind) {
      lanes |= split.lanes;
    }
  }
  return lanes;
}

void run_and_wake(WarpState& warp, Checks& checks, LaneMask lanes) {
  std::vector<LaneGroup> groups;
  for (std::size_t i = 0, count = warp.waiting.size(); i < count; ++i) {
    Split& split = warp.waiting[i];
    if ((split.lanes & lanes) == 0) continue;
    Split staying = split;
    staying.lanes &= ~lanes;
    split.lanes &= lanes;
    groups.push_back({split.frame.get(), &split.waiting_at(), split.lanes});
    if (staying.lanes != 0) warp.waiting.push_back(std::move(staying));
  }
  run_exchange(warp, checks, groups);
  warp.wake([lanes](const Split& split) { return (split.lanes & lanes) != 0; });
}

}  // namespace

bool Warp::arrive_at_collective(const Instruction& instruction, LaneMask lanes) {
  const Word* masks = state_.registers.words(instruction.operands().back());
  const LaneGroup group{&state_.frame(), &instruction, lanes};
  LaneMask named_by_all = lanes;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) named_by_all &= masks[lane];
  if (named_by_all == kAllLanes && launch().device.fast_paths == FastPaths::on) {
    state_.member_masks.fill(kAllLanes);
    run_whole_warp_exchange(state_, checks_, group);
    return true;
  }
  LaneMask absent = 0;
  for (const std::uint32_t lane : EachLane{lanes}) {
    state_.member_masks[lane] = masks[lane];
    absent |= lane_bit(lane) & ~masks[lane];
  }
  if (absent != 0) {
    checks_.announce(event::LeftOutOfMask{issuer(instruction), absent, masks[first_lane(absent)]});
    for (const std::uint32_t lane : EachLane{lanes}) state_.member_masks[lane] = lanes;
  }
  if (complete_groups(state_, lanes) != lanes) {
    state_.suspend(Split::State::at_collective);
    return false;
  }
  run_exchange(state_, checks_, {&group, 1});
  return true;
}

bool complete_collectives(WarpState& warp, Checks& checks) {
  for (const Split& split : warp.waiting) {
    if (split.state != Split::State::at_collective) continue;
    const LaneMask here = lanes_waiting_at(warp, split.waiting_at().as<CollectiveForm>().kind);
    if (const LaneMask complete = complete_groups(warp, here)) {
      run_and_wake(warp, checks, complete);
      return true;
    }
  }
  return false;
}

bool break_stuck_collective(WarpState& warp, Checks& checks) {
  if (warp.has(Split::State::yielded)) return false;
  for (const Split& split : warp.waiting) {
    if (split.state != Split::State::at_collective) continue;
    const LaneMask mask = warp.member_masks[first_lane(split.lanes)];
    LaneMask missing = mask & warp.live;
    for (const std::uint32_t lane :
         EachLane{lanes_waiting_at(warp, split.waiting_at().as<CollectiveForm>().kind)}) {
      if (warp.member_masks[lane] == mask) missing &= ~lane_bit(lane);
    }
    checks.announce(event::LanesMissing{warp, split, missing});
    // One report is enough: lanes that it reads from the missing ones count as defined.
    const LaneMask lanes = split.lanes;
    const std::shared_ptr<Frame> frame = split.frame;
    const Operand result = split.waiting_at().operand(0);
    run_and_wake(warp, checks, lanes);
    frame->undefined.clear(result, lanes);
    return true;
  }
  return false;
}

}  // namespace workbook::sim
