#include "sim/execution/collectives.hpp"

#include <optional>
#include <span>
#include <vector>

#include "sim/execution/warp.hpp"

namespace workbook::sim {
namespace {

/// Lanes that have come by one instruction.
struct LaneGroup {
  Frame* frame;
  const Instruction* instruction;
  LaneMask lanes;

  Operand input(std::uint32_t index) const {
    return instruction->operand(instruction->destinations + index);
  }
};

/// One collective, run for lanes that have all come.
class Exchange {
 public:
  Exchange(WarpState& warp, Checks& checks, std::span<const LaneGroup> groups)
      : warp_(warp),
        checks_(checks),
        groups_(groups),
        kind_(groups[0].instruction->as<CollectiveForm>().kind) {
    for (const LaneGroup& group : groups) lanes_ |= group.lanes;
  }

  void run() {
    if (kind_ == Collective::warp_barrier) return order_lanes();
    for (const LaneGroup& group : groups_) gather(group);
    for (const LaneGroup& group : groups_) {
      const bool shuffles = kind_ <= Collective::shuffle_index;
      checks_.announce(event::Exchanged{issuer_of(group), group.lanes, shuffles});
      shuffles ? shuffle(group) : tally(group);
    }
  }

 private:
  Issuer issuer_of(const LaneGroup& group) const {
    return {warp_.block, warp_.first_thread(), group.frame, *group.instruction};
  }

  OriginTag origin_of_absent_lane(const LaneGroup& group, std::uint32_t lane,
                                  std::uint32_t absent) const {
    LaunchState& launch = warp_.launch;
    const Site site = issuer_of(group).site();
    return launch.origins.tag_of(
        Origin::Kind::absent_lane, launch.device.sites, site, 0, [&](Origin& origin) {
          origin.first = warp_.block.finding_at(site, warp_.first_thread() + lane,
                                                {FindingKind::uninitialized});
          origin.absent_lane = absent;
        });
  }

  void order_lanes() {
    for (LaneMask rest = lanes_; rest != 0;) {
      const LaneMask mask = warp_.member_masks[first_lane(rest)];
      checks_.announce(event::WarpSynchronised{warp_, mask});
      rest &= ~mask;
    }
  }

  void gather(const LaneGroup& group) {
    const Registers registers = warp_.registers_of(*group.frame);
    const Operand input = group.input(0);
    const std::uint32_t width = input.bits;
    for (const std::uint32_t lane : EachLane{group.lanes}) {
      values_[lane] =
          width == 1 ? registers.predicate(input) >> lane & 1 : lane_value(registers, input, lane);
    }
    for (const std::uint32_t lane : EachLane{group.frame->undefined.lanes(input) & group.lanes}) {
      undefined_[lane] = group.frame->undefined.at(input, lane, width);
      if (undefined_[lane]) undefined_lanes_ |= lane_bit(lane);
    }
  }

  /// The lane to read, or nothing when it is out of range.
  std::optional<std::uint32_t> source_lane(int lane, std::uint32_t b, std::uint32_t c) const {
    const int operand = static_cast<int>(b & 31), segment = static_cast<int>(c >> 8 & 31);
    const int edge = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
    int source = (lane & segment) | (operand & ~segment);
    if (kind_ == Collective::shuffle_up) source = lane - operand;
    if (kind_ == Collective::shuffle_down) source = lane + operand;
    if (kind_ == Collective::shuffle_xor) source = lane ^ operand;
    if (kind_ == Collective::shuffle_up ? source < edge : source > edge) return std::nullopt;
    return source;
  }

  /// CUDA's functions pass 32 less the width, above the lowest byte of `controls`.
  void check_width(const LaneGroup& group, const Word* controls) {
    const auto width_of = [=](std::uint32_t lane) {
      return static_cast<int>(kWarpSize) - (static_cast<std::int32_t>(controls[lane]) >> 8);
    };
    LaneMask bad = 0;
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      const auto width = static_cast<std::uint32_t>(width_of(lane));
      bad |= width - 1 < kWarpSize && (width & (width - 1)) == 0 ? 0 : kLaneBits[lane];
    }
    bad &= group.lanes;
    if (bad != 0) {
      checks_.announce(event::BadShuffleWidth{issuer_of(group), bad, width_of(first_lane(bad))});
    }
  }

  void shuffle(const LaneGroup& group) {
    const Registers registers = warp_.registers_of(*group.frame);
    UndefinedRegisters& undefined = group.frame->undefined;
    const Operand result = group.instruction->operand(0), in_range = group.instruction->operand(1);
    if (group.instruction->as<CollectiveForm>().has_width)
      check_width(group, registers.words(group.input(2)));
    LaneMask valid = 0;
    undefined.clear(result, group.lanes);
    undefined.clear(in_range, group.lanes);
    for (const std::uint32_t lane : EachLane{group.lanes}) {
      const auto named = source_lane(static_cast<int>(lane), registers.words(group.input(1))[lane],
                                     registers.words(group.input(2))[lane]);
      const std::uint32_t source = named.value_or(lane);
      if (named) valid |= lane_bit(lane);
      const bool takes_part = has_lane(lanes_ & warp_.member_masks[lane], source);
      registers.words(result)[lane] = takes_part ? values_[source] : 0;
      if (!takes_part) {
        undefined.set(result, lane_bit(lane),
                      {UINT64_MAX, origin_of_absent_lane(group, lane, source)});
      } else if (has_lane(undefined_lanes_, source)) {
        undefined.set(result, lane_bit(lane), undefined_[source]);
      }
    }
    registers.set_predicate(in_range, valid, group.lanes);
  }

  LaneMask lanes_holding(std::uint64_t value) const {
    LaneMask holding = 0;
    for (const std::uint32_t lane : EachLane{lanes_}) {
      if (values_[lane] == value) holding |= lane_bit(lane);
    }
    return holding;
  }

  /// Votes and matches give a mask, a predicate or both.
  void tally(const LaneGroup& group) {
    const Registers registers = warp_.registers_of(*group.frame);
    const Operand mask = group.instruction->operand(0), predicate = group.instruction->operand(1);
    const LaneMask true_lanes = lanes_holding(1);
    for (const std::uint32_t lane : EachLane{group.lanes}) {
      const LaneMask members = lanes_ & warp_.member_masks[lane];
      const bool by_own_value = kind_ == Collective::uniform || kind_ >= Collective::match_any;
      LaneMask agreeing = (by_own_value ? lanes_holding(values_[lane]) : true_lanes) & members;
      const bool truth = kind_ == Collective::any ? agreeing != 0 : agreeing == members;
      if (kind_ == Collective::match_all && !truth) agreeing = 0;
      registers.words(mask)[lane] = agreeing;
      registers.set_predicate(predicate, truth ? kAllLanes : 0, lane_bit(lane));

      const LaneMask undefined_members = undefined_lanes_ & members;
      UndefinedBits result;
      if (undefined_members != 0)
        result = {UINT64_MAX, as_computed(undefined_[first_lane(undefined_members)].origin)};
      group.frame->undefined.set(predicate, lane_bit(lane), result);
      if (kind_ == Collective::ballot || !has_lane(undefined_members, lane))
        result.bits &= undefined_members;
      group.frame->undefined.set(mask, lane_bit(lane), result);
    }
  }

  WarpState& warp_;
  Checks& checks_;
  std::span<const LaneGroup> groups_;
  Collective kind_;
  LaneMask lanes_ = 0, undefined_lanes_ = 0;
  PerLane<std::uint64_t> values_{};
  PerLane<UndefinedBits> undefined_;
};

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
  Exchange(warp, checks, groups).run();
  warp.wake([lanes](const Split& split) { return (split.lanes & lanes) != 0; });
}

}  // namespace

bool Warp::arrive_at_collective(const Instruction& instruction, LaneMask lanes) {
  const Word* masks = state_.registers.words(instruction.operands().back());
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
  const LaneGroup group{&state_.frame(), &instruction, lanes};
  Exchange(state_, checks_, {&group, 1}).run();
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
