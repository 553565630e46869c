#include "debug/data_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "debug/numbers.hpp"
#include "debug/signedness.hpp"
#include "ptx/register_use.hpp"
#include "text/strings.hpp"

namespace workbook::debug {
namespace {

using OperandKind = ptx::Operand::Kind;

std::vector<ptx::Type> types_of(const ptx::Instruction& instruction) {
  std::vector<ptx::Type> types;
  for (const std::string& modifier : instruction.modifiers) {
    if (const auto type = ptx::type_named(modifier)) types.push_back(*type);
  }
  if (types.empty()) types.push_back(ptx::Type::b32);
  return types;
}

Slot slot_of(const ptx::Operand& operand) {
  return operand.kind == OperandKind::reg ? operand.index : kNoSlot;
}

std::vector<Slot> slots_of(const ptx::Operand& operand) {
  if (operand.kind != OperandKind::vector) return {slot_of(operand)};
  std::vector<Slot> slots;
  slots.reserve(operand.members.size());
  for (const ptx::Operand& member : operand.members) slots.push_back(slot_of(member));
  return slots;
}

Input input_of(const ptx::Function& code, const ptx::Operand& operand, ptx::Type type) {
  if (operand.kind != OperandKind::reg) return {kNoSlot, ptx::literal_bits(operand, type), type};
  const ptx::Type own = code.registers[operand.index].type;
  return {operand.index, 0, ptx::is_float(own) ? own : type};
}

void describe_access(const ptx::Instruction& instruction, Flow& flow) {
  const ptx::Operand* address = nullptr;
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.kind == OperandKind::address) {
      address = &operand;
    } else {
      (address == nullptr ? flow.results : flow.sources) = slots_of(operand);
    }
  }
  if (address == nullptr || address->members.empty()) return;
  const ptx::Operand& base = address->members[0];
  if (!instruction.has("param") || base.kind != OperandKind::frame) {
    flow.kind = Flow::Kind::memory;
    flow.address = slot_of(base);
    return;
  }
  flow.kind = Flow::Kind::copy;
  std::vector<Slot>& places = flow.results.empty() ? flow.results : flow.sources;
  const std::size_t count = flow.results.size() + flow.sources.size();
  const std::uint32_t size = ptx::size_of(types_of(instruction).front());
  for (std::size_t i = 0; i < count; ++i)
    places.push_back(parameter_slot(base.index, address->value + i * size));
}

/// For the load of a call's result: the function and its arguments.
void describe_call(const ptx::Module& module, const ptx::Function& code, std::size_t index,
                   Flow& flow) {
  if (index == 0 || code.instructions[index - 1].opcode != "call") return;
  for (const ptx::Operand& operand : code.instructions[--index].operands) {
    if (operand.kind == OperandKind::function)
      flow.operation = source_name(module.functions[operand.index].symbol);
  }
  flow.operation.erase(0, flow.operation.rfind(':') + 1);
  for (const char* spelled : {"_as_float", "_as_double", "infinity", "huge_val"})
    flow.is_literal |= flow.operation.find(spelled) != std::string::npos;
  while (index-- > 0) {
    const ptx::Instruction& store = code.instructions[index];
    if (store.opcode != "st" || !store.has("param") || store.operands.size() != 2) break;
    flow.inputs.insert(flow.inputs.begin(), input_of(code, store.operands[1], types_of(store)[0]));
  }
}

void describe_arithmetic(const ptx::Function& code, const ptx::Instruction& instruction,
                         bool is_signed, Flow& flow) {
  static const std::map<std::string, std::pair<const char*, Flow::Wrap>> kOperators = {
      {"add", {"+", Flow::Wrap::add}},
      {"sub", {"-", Flow::Wrap::subtract}},
      {"mul", {"*", Flow::Wrap::multiply}},
      {"div", {"/", Flow::Wrap::never}},
      {"cvt", {"converting", Flow::Wrap::never}}};
  const std::string& opcode = instruction.opcode;
  const std::vector<ptx::Type> types = types_of(instruction);
  flow.kind = opcode == "shfl"                                         ? Flow::Kind::shuffle
              : opcode == "min" || opcode == "max" || opcode == "selp" ? Flow::Kind::choose
                                                                       : Flow::Kind::compute;
  const auto is_number = [&](std::uint32_t reg) {
    return code.registers[reg].type != ptx::Type::pred;
  };
  ptx::for_each_register_written(instruction, [&](std::uint32_t reg) {
    if (is_number(reg)) flow.results.push_back(reg);
  });
  ptx::for_each_register_read(instruction, [&](std::uint32_t reg) {
    if (is_number(reg)) flow.sources.push_back(reg);
  });
  if (flow.results.empty()) flow.kind = Flow::Kind::none;
  for (std::size_t i = 1; i < instruction.operands.size(); ++i) {
    const Input input = input_of(code, instruction.operands[i], types.back());
    flow.inputs.push_back(input);
    flow.is_literal |= input.reg == kNoSlot && ptx::is_float(input.type) &&
                       !std::isfinite(real_of(input.bits, ptx::size_of(input.type)));
  }
  flow.is_literal |= opcode == "mov";
  const auto known = kOperators.find(opcode);
  flow.operation = known == kOperators.end() ? opcode : known->second.first;
  if (!ptx::is_signed(types.front()) || ptx::size_of(types.front()) < 4) return;
  flow.integer_bytes = ptx::size_of(types.front());
  if (opcode == "cvt" && ptx::is_float(types.back()) && flow.inputs.size() == 1) {
    flow.wrap = Flow::Wrap::convert;
  } else if (known != kOperators.end() && is_signed && flow.inputs.size() == 2 &&
             !instruction.has("wide") && !instruction.has("hi") && !instruction.has("cc")) {
    flow.wrap = known->second.second;
  }
}

std::uint32_t real_bytes_of(const ptx::Function& code, const ptx::Instruction& instruction,
                            const Flow& flow) {
  if (flow.results.empty() || flow.results[0] >= code.registers.size()) return 0;
  const ptx::Type held = code.registers[flow.results[0]].type;
  const ptx::Type type = ptx::is_float(held) ? held : types_of(instruction).front();
  return ptx::is_float(type) && !ptx::is_pair(type) && !ptx::is_bfloat(type) ? ptx::size_of(type)
                                                                             : 0;
}

}  // namespace

std::string Flow::text(std::span<const std::uint64_t> values) const {
  std::vector<std::string> numbers;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::uint32_t bytes = std::max(1U, ptx::size_of(inputs[i].type));
    numbers.push_back(ptx::is_float(inputs[i].type)
                          ? real_text(values[i], bytes)
                          : std::to_string(sign_extended(values[i], 8 * bytes)));
  }
  if (operation.size() == 1 && std::ispunct(operation[0]) != 0)
    return join(numbers, " " + operation + " ");
  if (operation == "converting") return operation + " " + join(numbers, ", ");
  if (operation == "rcp") return "1 / " + join(numbers, ", ");
  return fmt::format("{}({})", operation.empty() ? "a call" : operation, join(numbers, ", "));
}

bool Flow::overflows(std::span<const std::uint64_t> values) const {
  const std::uint32_t width = 8 * integer_bytes;
  if (wrap == Wrap::convert) {
    const double real = real_of(values[0], ptx::size_of(inputs[0].type));
    const double limit = std::ldexp(1, static_cast<int>(width) - 1);
    return std::isfinite(real) && (real >= limit || real < -limit);
  }
  const std::int64_t a = sign_extended(values[0], width), b = sign_extended(values[1], width);
  std::int64_t result = 0;
  const bool wide = wrap == Wrap::add        ? __builtin_add_overflow(a, b, &result)
                    : wrap == Wrap::subtract ? __builtin_sub_overflow(a, b, &result)
                                             : __builtin_mul_overflow(a, b, &result);
  return wide || result != sign_extended(result, width);
}

std::vector<Flow> data_flow_of(const DebugModule& module, const FunctionMap& map) {
  const ptx::Function& code = *map.code;
  const std::vector<bool> is_signed = signed_instructions(module, map);
  std::vector<Flow> flows(code.instructions.size());
  for (std::size_t i = 0; i < flows.size(); ++i) {
    const ptx::Instruction& instruction = code.instructions[i];
    const std::string& opcode = instruction.opcode;
    Flow& flow = flows[i];
    if (opcode == "ld" || opcode == "st" || opcode == "atom" || opcode == "red") {
      describe_access(instruction, flow);
      if (opcode == "ld" && flow.kind == Flow::Kind::copy)
        describe_call(module.ptx(), code, i, flow);
    } else if (ptx::writes_first_operand(instruction)) {
      describe_arithmetic(code, instruction, is_signed[i], flow);
    }
    if (flow.inputs.size() > kMostInputs) flow.inputs.clear();
    flow.real_bytes = real_bytes_of(code, instruction, flow);
    // A library overflows on purpose, so only what it returns counts. All code for halves is there.
    if (map.instructions[i].where.line != 0) continue;
    flow.wrap = Flow::Wrap::never;
    if (flow.real_bytes != 2) flow.real_bytes = 0;
  }
  return flows;
}

}  // namespace workbook::debug
