#include "sim/decode/decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sim/instructions/families.hpp"

namespace workbook::sim {

Program decode(const LoadedModule& module, std::uint32_t kernel, Sites& sites) {
  const ptx::Reach reach = ptx::reach_of(module.ptx, kernel);
  ProgramBuilder builder(module, reach, sites);
  for (const std::uint32_t index : reach.functions) {
    const ptx::Function& source = module.ptx.functions[index];
    if (source.defined) builder.program().functions[index] = Decoder(builder, source).decode();
  }
  return std::move(builder.program());
}

Decoder::Decoder(ProgramBuilder& builder, const ptx::Function& source)
    : builder_(builder),
      source_(source),
      flow_(ptx::control_flow_of(source)),
      uses_(ptx::register_use_of(source, flow_)),
      frame_(source),
      rows_(source, uses_) {}

Function Decoder::decode() && {
  std::vector<std::uint32_t> starts;
  for (index_ = 0; index_ < source_.instructions.size(); ++index_) {
    starts.push_back(function_.code.size());
    line_ = builder_.line_at(written().location);
    const std::string& opcode = written().opcode;
    if (written().guard.empty() || opcode == "bra") {
      decode_instruction();
    } else {
      decode_guarded();
    }
    rows_.finish_instruction(index_);
  }
  for (const auto& [index, by_table] : branches_) {
    Instruction& branch = function_.code[index];
    if (branch.join != kNoJoin) branch.join = starts[branch.join];
    if (!by_table) branch.target = starts[branch.target];
  }
  for (auto& table : function_.branch_tables) {
    for (std::uint32_t& target : table) target = starts[target];
  }
  for (std::uint32_t reg = 0; reg < uses_.size(); ++reg) {
    if (const auto at = uses_[reg].read_unset_at) {
      function_.unset_registers.push_back(
          {rows_.operand_of(reg), builder_.line_at(source_.instructions[*at].location)});
    }
  }
  for (std::uint32_t i = 0; i < source_.result_count + source_.parameter_count; ++i) {
    (i < source_.result_count ? function_.results : function_.parameters)
        .push_back(frame_.span_of(i));
  }
  function_.locals = frame_.locals();
  function_.rows = rows_.rows();
  return std::move(function_);
}

void Decoder::decode_instruction() {
  modifiers_ = written().modifiers;
  const std::size_t before = function_.code.size();
  family_of(written().opcode)(*this);
  if (!modifiers_.empty()) refuse();
  for (const Instruction& widening : std::exchange(after_, {})) emit(widening);
  if (function_.code.size() > before) function_.code.back().cost = 1;
}

// Only inline PTX guards anything but a branch, so a guard is a branch round its instruction.
void Decoder::decode_guarded() {
  Operand skipping = value(written().guard[0], ptx::Type::pred);
  skipping.negated = !skipping.negated;
  const std::size_t skip = function_.code.size();
  emit(guard_branch(skipping));
  decode_instruction();
  function_.code[skip].target = function_.code.size();
  if (written().opcode != "ret" && written().opcode != "brx") {
    function_.code[skip].join = function_.code.size();
  }
}

void Decoder::refuse(std::string_view what) const {
  const std::string spelling = written().spelling();
  throw Unsupported{what.empty() ? fmt::format("the instruction {}", spelling)
                                 : fmt::format("{} ({})", what, spelling),
                    builder_.source_line(line_)};
}

const ptx::Operand& Decoder::operand(std::size_t index) const {
  if (index >= written().operands.size()) refuse();
  return written().operands[index];
}

void Decoder::expect_operands(std::size_t count) const {
  if (written().operands.size() != count) refuse();
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::find(modifiers_.begin(), modifiers_.end(), modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<std::size_t> Decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  for (const std::string_view& choice : choices) {
    if (take(choice)) return &choice - choices.begin();
  }
  return std::nullopt;
}

ptx::Type Decoder::take_type() {
  for (const std::string& modifier : written().modifiers) {
    if (const auto type = ptx::type_named(modifier); type && take(modifier)) return *type;
  }
  refuse();
}

void Decoder::add_destination(Instruction& instruction, Operand operand, ptx::Type type) {
  add_source(instruction, operand, type);
  ++instruction.destinations;
}

void Decoder::add_source(Instruction& instruction, Operand operand, ptx::Type type, bool steering) {
  if (steering) instruction.steering |= 1 << instruction.operands;
  instruction.bits.at(instruction.operands) = type == ptx::Type::pred ? 1 : 8 * ptx::size_of(type);
  instruction.operation.operands.at(instruction.operands++) = operand;
}

void Decoder::emit(Instruction instruction) {
  instruction.line = line_;
  function_.code.push_back(instruction);
}

void Decoder::emit_branch(Instruction instruction, bool by_table) {
  const std::uint32_t join = flow_.blocks[flow_.block_of[index_]].join;
  if (join != ptx::kNoBlock) instruction.join = flow_.blocks[join].begin;
  branches_.emplace_back(function_.code.size(), by_table);
  emit(instruction);
}

void Decoder::emit_arithmetic(const Spelling& spelling, std::initializer_list<Operand> operands) {
  emit(arithmetic_instruction(spelling, operands));
}

}  // namespace workbook::sim
