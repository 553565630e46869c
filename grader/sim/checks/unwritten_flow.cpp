// Carries unwritten bits from an instruction's sources to its destinations.
#include <array>

#include "sim/checks/origins.hpp"
#include "sim/checks/unwritten.hpp"

namespace workbook::sim {
namespace {

class BitFlow {
 public:
  BitFlow(Warp& warp, const Instruction& instruction)
      : instruction_(instruction), registers_(warp.registers), marks_(warp.frame().marks) {}

  /// For the `lanes` that have an unwritten source.
  void follow(LaneMask lanes) {
    if (instruction_.flow == Flow::move_bits) move_bits(lanes);
    for (const std::uint32_t lane : EachLane{lanes}) {
      const UnwrittenBits steering = gather(lane, true), data = gather(lane, false);
      for (std::uint32_t to = 0; to < instruction_.destinations; ++to) {
        marks_.set(instruction_.operand(to), lane_bit(lane),
                   steering ? spoilt(steering) : result(to, lane, data));
      }
    }
  }

 private:
  static UnwrittenBits spoilt(UnwrittenBits source) {
    return {source ? UINT64_MAX : 0, as_computed(source.mark)};
  }
  bool steers(std::uint32_t index) const { return (instruction_.steering >> index & 1) != 0; }
  bool is_predicate(std::uint32_t index) const { return instruction_.bits[index] == 1; }

  UnwrittenBits source(std::uint32_t index, std::uint32_t lane) const {
    return marks_.at(instruction_.operand(index), lane, instruction_.bits[index]);
  }

  std::uint64_t value(std::uint32_t index, std::uint32_t lane) const {
    const Operand operand = instruction_.operand(index);
    return is_predicate(index) ? registers_.predicate(operand) >> lane & 1
                               : lane_value(registers_, operand, lane);
  }

  /// The unwritten bits of all steering sources, or of all others. The mark is of a copy if there
  /// is one, since a computed value may be the one that a selection leaves out.
  UnwrittenBits gather(std::uint32_t lane, bool steering) const {
    UnwrittenBits all;
    for (std::uint32_t index = instruction_.destinations; index < instruction_.operands; ++index) {
      const UnwrittenBits one = source(index, lane);
      if (!one || steers(index) != steering) continue;
      if (!all || is_computed(all.mark)) all.mark = one.mark;
      all.bits |= one.bits;
    }
    return all;
  }

  UnwrittenBits result(std::uint32_t to, std::uint32_t lane, UnwrittenBits data) const {
    switch (instruction_.flow) {
      case Flow::carry_up:
        return {data.bits | -data.bits, as_computed(data.mark)};
      case Flow::move_bits: {
        const Operand moved = stand_in(to);
        return {is_predicate(to) ? stand_ins_.predicate(moved) >> lane & 1
                                 : lane_value(stand_ins_, moved, lane),
                data.mark};
      }
      case Flow::bit_and:
      case Flow::bit_or: {
        const std::uint64_t flip = instruction_.flow == Flow::bit_or ? UINT64_MAX : 0;
        const auto leaves_open = [&](std::uint32_t index) {
          return source(index, lane).bits | (value(index, lane) ^ flip);
        };
        return {data.bits & leaves_open(1) & leaves_open(2), data.mark};
      }
      default:
        return spoilt(data);
    }
  }

  Operand stand_in(std::uint32_t index) const {
    return {.row = 2 * index, .wide = instruction_.operand(index).wide};
  }

  // The instruction itself shows where bits go, when it is run on the masks of unwritten bits.
  void move_bits(LaneMask lanes) {
    Operation operation = instruction_.operation;
    for (std::uint32_t index = 0; index < instruction_.operands; ++index) {
      const Operand operand = operation.operands[index] = stand_in(index);
      if (index < instruction_.destinations) continue;
      for (const std::uint32_t lane : EachLane{lanes}) {
        const std::uint64_t bits = steers(index) ? value(index, lane) : source(index, lane).bits;
        if (is_predicate(index)) {
          stand_ins_.set_predicate(operand, bits != 0 ? kAllLanes : 0, lane_bit(lane));
        } else {
          set_lane_value(stand_ins_, operand, lane, bits);
        }
      }
    }
    instruction_.arithmetic(stand_ins_, operation, lanes);
  }

  const Instruction& instruction_;
  const Registers& registers_;
  RegisterMarks& marks_;
  std::array<Row, 12> rows_{};
  Registers stand_ins_{{rows_.data(), nullptr}};
};

void require_written(Warp& warp, const Instruction& instruction, Operand operand,
                     std::uint32_t width, LaneMask lanes, std::string_view use) {
  RegisterMarks& marks = warp.frame().marks;
  for (const std::uint32_t lane : EachLane{marks.lanes(operand) & lanes}) {
    if (const UnwrittenBits value = marks.at(operand, lane, width)) {
      report_unwritten(warp, instruction, lane, value.mark, use);
    }
  }
}

}  // namespace

void follow_unwritten(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  RegisterMarks& marks = warp.frame().marks;
  LaneMask affected = 0;
  if (instruction.is_memory_access()) {
    const Operand address = instruction.memory.address;
    require_written(warp, instruction, address, address.wide ? 64 : 32, lanes,
                    "and it decides an address");
  }
  for (std::uint32_t index = instruction.destinations; index < instruction.operands; ++index) {
    const Operand source = instruction.operand(index);
    if (instruction.arithmetic != nullptr) {
      affected |= marks.lanes(source) & lanes;
    } else if ((instruction.steering >> index & 1) != 0) {
      require_written(warp, instruction, source, instruction.bits[index], lanes,
                      "and it decides a branch");
    }
  }
  if (instruction.flow == Flow::own) return;
  if (affected != 0) BitFlow(warp, instruction).follow(affected);
  for (std::uint32_t to = 0; to < instruction.destinations; ++to) {
    marks.clear(instruction.operand(to), lanes & ~affected);
  }
}

}  // namespace workbook::sim
