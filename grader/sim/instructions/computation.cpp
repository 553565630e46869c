// Joins the arithmetic table to the decoder, and says how undefined bits flow through each opcode.
#include <algorithm>

#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

struct FlowRule {
  std::string_view opcode;
  Flow flow;
  std::uint8_t steering = 0;  // A bit for each operand, the destination's lowest.
  bool floats_too = false;
};

constexpr FlowRule kFlowRules[] = {
    {"mov", Flow::move_bits, 0, true},
    {"selp", Flow::move_bits, 0b1000, true},
    {"cvt", Flow::move_bits},
    {"brev", Flow::move_bits},
    {"shl", Flow::shift, 0b100},
    {"shr", Flow::shift, 0b100},
    {"shf", Flow::shift, 0b1000},
    {"prmt", Flow::move_bits, 0b1000},
    {"bfe", Flow::shift, 0b1100},
    {"bfi", Flow::move_bits, 0b11000},
    {"and", Flow::bit_and},
    {"or", Flow::bit_or},
    {"add", Flow::carry_up},
    {"sub", Flow::carry_up},
    {"mul", Flow::carry_up},
    {"mad", Flow::carry_up},
};

void set_flow(Instruction& instruction, const Spelling& spelling, const Arithmetic& arithmetic) {
  const auto mixes_bits = [](const std::string& modifier) {
    return modifier == "sat" || modifier == "hi" || modifier == "pack" || modifier == "cc";
  };
  const bool floats = std::any_of(arithmetic.types.begin(), arithmetic.types.end(), ptx::is_float);
  if (std::any_of(spelling.modifiers.begin(), spelling.modifiers.end(), mixes_bits)) return;
  for (const FlowRule& rule : kFlowRules) {
    if (rule.opcode != spelling.opcode || (floats && !rule.floats_too)) continue;
    instruction.flow = rule.flow;
    for (std::size_t index = 0; index < instruction.operands().size(); ++index) {
      Operand operand = instruction.operand(index);
      operand.steers = (rule.steering >> index & 1) != 0;
      instruction.operation.operands.set(index, operand);
    }
  }
}

/// `operand(index, type)` gives each operand.
template <typename MakeOperand>
Instruction instruction_for(const Spelling& spelling, const Arithmetic& arithmetic,
                            const MakeOperand& operand) {
  Instruction instruction{.arithmetic = arithmetic.run};
  instruction.operation.mode = arithmetic.mode;
  for (std::size_t index = 0; index < arithmetic.types.size(); ++index) {
    const ptx::Type type = arithmetic.types[index];
    if (index < spelling.destinations) {
      add_destination(instruction, operand(index, type), type);
    } else {
      add_data(instruction, operand(index, type), type);
    }
  }
  set_flow(instruction, spelling, arithmetic);
  return instruction;
}

/// The compiler packs and unpacks structs, padding and all, with shifts by whole bytes.
bool only_moves_bytes(const Decoder& decoder, const Instruction& shift,
                      const std::vector<ptx::Operand>& operands) {
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const ptx::Operand& amount = operands[index];
    if (shift.operand(index).steers &&
        (amount.kind != ptx::Operand::Kind::integer || amount.value % 8 != 0)) {
      return false;
    }
  }
  return !decoder.is_used_so(operands[0], &ptx::RegisterUse::stored_whole);
}

}  // namespace

Instruction arithmetic_instruction(Decoder& decoder, Spelling spelling,
                                   std::initializer_list<Operand> operands) {
  spelling.selectors.resize(operands.size());
  return instruction_for(spelling,
                         find_arithmetic(spelling, decoder.builder().fast_paths()).value(),
                         [&](std::size_t index, ptx::Type) { return operands.begin()[index]; });
}

void decode_arithmetic(Decoder& decoder) {
  Spelling spelling{decoder.written().opcode, decoder.take_all()};
  std::vector<ptx::Operand> operands = decoder.written().operands;
  if (decoder.operand(0).kind == ptx::Operand::Kind::pair) {
    spelling.destinations = 2;
    operands[0] = decoder.operand(0).members[0];
    operands.insert(operands.begin() + 1, decoder.operand(0).members[1]);
  }
  for (const ptx::Operand& operand : operands) {
    spelling.selectors.push_back(operand.kind == ptx::Operand::Kind::reg ? operand.name : "");
  }
  const auto arithmetic = find_arithmetic(spelling, decoder.builder().fast_paths());
  if (!arithmetic) decoder.refuse();

  // The address of a local array.
  if (spelling.opcode == "add" && operands.size() == 3 &&
      operands[2].kind == ptx::Operand::Kind::integer) {
    operands[2].value = decoder.frame().offset_from(operands[1], operands[2].value);
  }
  Instruction instruction =
      instruction_for(spelling, *arithmetic, [&](std::size_t index, ptx::Type type) {
        return index < spelling.destinations ? decoder.result(operands[index], type)
                                             : decoder.value(operands[index], type);
      });
  if (instruction.flow == Flow::shift && only_moves_bytes(decoder, instruction, operands)) {
    instruction.flow = Flow::move_bits;
  }
  decoder.emit(std::move(instruction));
}

}  // namespace workbook::sim
