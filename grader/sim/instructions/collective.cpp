#include "sim/instructions/collective.hpp"

#include <span>

#include "sim/checks/barrier_misuse.hpp"
#include "sim/checks/unwritten.hpp"
#include "sim/execution/launch_run.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

// The instruction's `mode`. Its operands: the results, the value, a shuffle's lane and clamp, and
// last the mask.
// clang-format off
enum class Collective : std::uint8_t {
  shuffle_up, shuffle_down, shuffle_xor, shuffle_index,
  all, any, uniform, ballot,
  match_any, match_all, warp_barrier,
};
// clang-format on

Collective collective_of(const Instruction& instruction) {
  return static_cast<Collective>(instruction.operation.mode);
}

/// Lanes that have come by one instruction.
struct Party {
  Frame* frame;
  const Instruction* instruction;
  LaneMask lanes;

  Operand input(std::uint32_t index) const {
    return instruction->operand(instruction->destinations + index);
  }
};

class Gathering {
 public:
  Gathering(Warp& warp, std::span<const Party> parties)
      : warp_(warp), parties_(parties), kind_(collective_of(*parties[0].instruction)) {
    for (const Party& party : parties) lanes_ |= party.lanes;
  }

  void run() {
    if (kind_ == Collective::warp_barrier) return order_lanes();
    for (const Party& party : parties_) gather(party);
    for (const Party& party : parties_) {
      Counters& counters = warp_.run.counters_of(*party.instruction);
      if (kind_ <= Collective::shuffle_index) {
        ++counters.shuffles;
        shuffle(party);
      } else {
        ++counters.votes;
        tally(party);
      }
    }
  }

 private:
  void order_lanes() {
    for (LaneMask rest = lanes_; rest != 0;) {
      const LaneMask mask = warp_.member_masks[first_lane(rest)];
      warp_.block.order.warp_barrier(warp_.index, mask, (warp_.present & ~mask) == 0);
      rest &= ~mask;
    }
  }

  void gather(const Party& party) {
    const Registers registers = warp_.registers_of(*party.frame);
    const Operand input = party.input(0);
    const std::uint32_t width = party.instruction->bits[party.instruction->destinations];
    for (const std::uint32_t lane : EachLane{party.lanes}) {
      values_[lane] =
          width == 1 ? registers.predicate(input) >> lane & 1 : lane_value(registers, input, lane);
    }
    for (const std::uint32_t lane : EachLane{party.frame->marks.lanes(input) & party.lanes}) {
      unwritten_[lane] = party.frame->marks.at(input, lane, width);
      if (unwritten_[lane]) unwritten_lanes_ |= lane_bit(lane);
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

  void shuffle(const Party& party) {
    const Registers registers = warp_.registers_of(*party.frame);
    RegisterMarks& marks = party.frame->marks;
    const Operand result = party.instruction->operand(0), in_range = party.instruction->operand(1);
    LaneMask valid = 0;
    marks.clear(result, party.lanes);
    marks.clear(in_range, party.lanes);
    for (const std::uint32_t lane : EachLane{party.lanes}) {
      const auto named = source_lane(static_cast<int>(lane), registers.words(party.input(1))[lane],
                                     registers.words(party.input(2))[lane]);
      const std::uint32_t source = named.value_or(lane);
      if (named) valid |= lane_bit(lane);
      const bool takes_part = has_lane(lanes_ & warp_.member_masks[lane], source);
      registers.words(result)[lane] = takes_part ? values_[source] : 0;
      if (!takes_part) {
        const Site site = warp_.site_of(*party.instruction, *party.frame);
        marks.set(result, lane_bit(lane),
                  {UINT64_MAX, mark_of_absent_lane(warp_, site, lane, source)});
      } else if (has_lane(unwritten_lanes_, source)) {
        marks.set(result, lane_bit(lane), unwritten_[source]);
      }
    }
    registers.set_predicate(in_range, valid, party.lanes);
  }

  LaneMask lanes_holding(std::uint64_t value) const {
    LaneMask holding = 0;
    for (const std::uint32_t lane : EachLane{lanes_}) {
      if (values_[lane] == value) holding |= lane_bit(lane);
    }
    return holding;
  }

  /// Votes and matches give a mask, a predicate or both.
  void tally(const Party& party) {
    const Registers registers = warp_.registers_of(*party.frame);
    const Operand mask = party.instruction->operand(0), predicate = party.instruction->operand(1);
    const LaneMask ayes = lanes_holding(1);
    for (const std::uint32_t lane : EachLane{party.lanes}) {
      const LaneMask members = lanes_ & warp_.member_masks[lane];
      const bool by_own_value = kind_ == Collective::uniform || kind_ >= Collective::match_any;
      LaneMask agreeing = (by_own_value ? lanes_holding(values_[lane]) : ayes) & members;
      const bool truth = kind_ == Collective::any ? agreeing != 0 : agreeing == members;
      if (kind_ == Collective::match_all && !truth) agreeing = 0;
      registers.words(mask)[lane] = agreeing;
      registers.set_predicate(predicate, truth ? kAllLanes : 0, lane_bit(lane));

      const LaneMask unwritten = unwritten_lanes_ & members;
      UnwrittenBits spoilt;
      if (unwritten != 0)
        spoilt = {UINT64_MAX, as_computed(unwritten_[first_lane(unwritten)].mark)};
      party.frame->marks.set(predicate, lane_bit(lane), spoilt);
      if (kind_ == Collective::ballot || !has_lane(unwritten, lane)) spoilt.bits &= unwritten;
      party.frame->marks.set(mask, lane_bit(lane), spoilt);
    }
  }

  Warp& warp_;
  std::span<const Party> parties_;
  Collective kind_;
  LaneMask lanes_ = 0, unwritten_lanes_ = 0;
  PerLane<std::uint64_t> values_{};
  PerLane<UnwrittenBits> unwritten_;
};

/// Those of `lanes` whose masks name only lanes that have exited, or are here with the same mask.
LaneMask complete_groups(const Warp& warp, LaneMask lanes) {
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

bool arrive_at_collective(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const Word* masks = warp.registers.words(instruction.operand(instruction.operands - 1));
  LaneMask absent = 0;
  for (const std::uint32_t lane : EachLane{lanes}) {
    warp.member_masks[lane] = masks[lane];
    absent |= lane_bit(lane) & ~masks[lane];
  }
  if (absent != 0) {
    report_absent_from_mask(warp, instruction, absent);
    for (const std::uint32_t lane : EachLane{lanes}) warp.member_masks[lane] = lanes;
  }
  if (complete_groups(warp, lanes) != lanes) {
    warp.suspend(Split::State::at_collective);
    return false;
  }
  const Party party{&warp.frame(), &instruction, lanes};
  Gathering(warp, {&party, 1}).run();
  return true;
}

LaneMask lanes_waiting_at(const Warp& warp, Collective kind) {
  LaneMask lanes = 0;
  for (const Split& split : warp.waiting) {
    if (split.state == Split::State::at_collective && collective_of(split.waiting_at()) == kind) {
      lanes |= split.lanes;
    }
  }
  return lanes;
}

void run_and_wake(Warp& warp, LaneMask lanes) {
  std::vector<Party> parties;
  for (std::size_t i = 0, count = warp.waiting.size(); i < count; ++i) {
    Split& split = warp.waiting[i];
    if ((split.lanes & lanes) == 0) continue;
    Split staying = split;
    staying.lanes &= ~lanes;
    split.lanes &= lanes;
    parties.push_back({split.frame.get(), &split.waiting_at(), split.lanes});
    if (staying.lanes != 0) warp.waiting.push_back(std::move(staying));
  }
  Gathering(warp, parties).run();
  warp.wake([lanes](const Split& split) { return (split.lanes & lanes) != 0; });
}

bool read_active_mask(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  write_register(warp.registers, instruction.operand(0), lanes,
                 [=](std::uint32_t) { return lanes; });
  return true;
}

/// `mask` and `predicate` are its results, either of which may be a sink.
void emit_collective(Decoder& decoder, Collective kind, const ptx::Operand& mask,
                     const ptx::Operand& predicate, std::initializer_list<ptx::Type> inputs) {
  if (!decoder.take("sync")) decoder.refuse();
  const std::size_t first = kind == Collective::warp_barrier ? 0 : 1;
  decoder.expect_operands(first + inputs.size());
  Instruction instruction{.step = arrive_at_collective,
                          .operation = {.mode = static_cast<std::uint8_t>(kind)},
                          .flow = Flow::own};
  Decoder::add_destination(instruction, decoder.result(mask, ptx::Type::b32), ptx::Type::b32);
  Decoder::add_destination(instruction, decoder.result(predicate, ptx::Type::pred),
                           ptx::Type::pred);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const ptx::Type type = inputs.begin()[i];
    Decoder::add_source(instruction, decoder.value(decoder.operand(first + i), type), type,
                        i + 1 == inputs.size() || i > 0);
  }
  decoder.emit(instruction);
}

ptx::Operand sink() { return {.kind = ptx::Operand::Kind::sink}; }

/// For a result written `d` or `d|p`.
void emit_with_pair(Decoder& decoder, Collective kind, std::initializer_list<ptx::Type> inputs) {
  const ptx::Operand& result = decoder.operand(0);
  const bool pair = result.kind == ptx::Operand::Kind::pair;
  emit_collective(decoder, kind, pair ? result.members[0] : result,
                  pair ? result.members[1] : sink(), inputs);
}

Collective take_collective(Decoder& decoder, Collective first,
                           std::initializer_list<std::string_view> modes) {
  const auto mode = decoder.take_one_of(modes);
  if (!mode) decoder.refuse();
  return static_cast<Collective>(static_cast<std::size_t>(first) + *mode);
}

}  // namespace

bool complete_collectives(Warp& warp) {
  for (const Split& split : warp.waiting) {
    if (split.state != Split::State::at_collective) continue;
    const LaneMask here = lanes_waiting_at(warp, collective_of(split.waiting_at()));
    if (const LaneMask complete = complete_groups(warp, here)) {
      run_and_wake(warp, complete);
      return true;
    }
  }
  return false;
}

bool break_stuck_collective(Warp& warp) {
  if (warp.has(Split::State::yielded)) return false;
  for (const Split& split : warp.waiting) {
    if (split.state != Split::State::at_collective) continue;
    const LaneMask mask = warp.member_masks[first_lane(split.lanes)];
    LaneMask missing = mask & warp.live;
    for (const std::uint32_t lane :
         EachLane{lanes_waiting_at(warp, collective_of(split.waiting_at()))}) {
      if (warp.member_masks[lane] == mask) missing &= ~lane_bit(lane);
    }
    report_missing_lanes(warp, split, missing);
    // One report is enough: lanes that it reads from the missing ones count as written.
    const LaneMask lanes = split.lanes;
    const std::shared_ptr<Frame> frame = split.frame;
    const Operand result = split.waiting_at().operand(0);
    run_and_wake(warp, lanes);
    frame->marks.clear(result, lanes);
    return true;
  }
  return false;
}

void decode_shuffle(Decoder& decoder) {
  constexpr ptx::Type kWord = ptx::Type::b32;
  if (!decoder.take("b32")) decoder.refuse();
  emit_with_pair(decoder,
                 take_collective(decoder, Collective::shuffle_up, {"up", "down", "bfly", "idx"}),
                 {kWord, kWord, kWord, kWord});
}

void decode_vote(Decoder& decoder) {
  const Collective kind =
      take_collective(decoder, Collective::all, {"all", "any", "uni", "ballot"});
  const bool ballot = kind == Collective::ballot;
  if (!decoder.take(ballot ? "b32" : "pred")) decoder.refuse();
  emit_collective(decoder, kind, ballot ? decoder.operand(0) : sink(),
                  ballot ? sink() : decoder.operand(0), {ptx::Type::pred, ptx::Type::b32});
}

void decode_match(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  if (type != ptx::Type::b32 && type != ptx::Type::b64) decoder.refuse();
  emit_with_pair(decoder, take_collective(decoder, Collective::match_any, {"any", "all"}),
                 {type, ptx::Type::b32});
}

void decode_warp_barrier(Decoder& decoder) {
  decoder.builder().program().barriers_only = false;
  emit_collective(decoder, Collective::warp_barrier, sink(), sink(), {ptx::Type::b32});
}

void decode_active_mask(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  Instruction instruction{.step = read_active_mask};
  Decoder::add_destination(instruction, decoder.result(decoder.operand(0), type), type);
  decoder.emit(instruction);
}

}  // namespace workbook::sim
