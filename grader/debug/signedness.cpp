#include "debug/signedness.hpp"

#include <algorithm>
#include <numeric>

#include "ptx/register_use.hpp"
#include "text/strings.hpp"

namespace workbook::debug {
namespace {

using Evidence = std::uint8_t;
constexpr Evidence kSaysSigned = 1, kSaysUnsigned = 2;

Evidence evidence_of(const dwarf::Type& type) {
  if (type.kind == dwarf::Type::Kind::signed_integer) return kSaysSigned;
  // Narrower ones are promoted to int.
  return type.kind == dwarf::Type::Kind::unsigned_integer && type.bytes >= 4 ? kSaysUnsigned : 0;
}

/// What the type of an instruction says of its sources, where PTX has one for each signedness.
Evidence evidence_of(const ptx::Instruction& instruction) {
  if (instruction.modifiers.empty() || instruction.has("eq") || instruction.has("ne") ||
      !is_one_of(instruction.opcode, {"cvt", "setp", "div", "rem", "shr", "min", "max"})) {
    return 0;
  }
  const std::string& type = instruction.modifiers.back();
  if (instruction.opcode == "cvt" && is_one_of(instruction.modifiers.front(), {"u16", "u32"}))
    return 0;  // Narrowing is the same for both.
  return is_one_of(type, {"s32", "s64"})   ? kSaysSigned
         : is_one_of(type, {"u32", "u64"}) ? kSaysUnsigned
                                           : 0;
}

/// Groups the instructions of each expression. A variable gives evidence, but joins no two groups.
class ExpressionGroups {
 public:
  ExpressionGroups(const DebugModule& module, const FunctionMap& map)
      : code_(*map.code),
        declared_(code_.registers.size()),
        pointee_(code_.registers.size()),
        groups_(code_.instructions.size() + code_.registers.size()),
        evidence_(groups_.size()) {
    std::iota(groups_.begin(), groups_.end(), 0);
    const auto declare = [&](std::uint32_t reg, dwarf::TypeId id) {
      const dwarf::Type& type = module.type(id);
      declared_[reg] |= evidence_of(type);
      if (type.kind == dwarf::Type::Kind::pointer)
        pointee_[reg] = evidence_of(module.type(type.target));
    };
    std::vector<dwarf::TypeId> arguments(code_.variables.size());
    for (const MappedVariable& variable : map.variables) {
      if (variable.fixed && variable.fixed->kind == Home::Kind::argument)
        arguments[variable.fixed->index] = variable.type;
    }
    for (std::size_t i = 0; i < map.instructions.size(); ++i) {
      for (const auto& [variable, home, stale_from] : map.instructions[i].assignments) {
        if (home.kind == Home::Kind::in_register) declare(home.index, map.variables[variable].type);
      }
      const auto& operands = code_.instructions[i].operands;
      if (code_.instructions[i].opcode == "ld" && operands.size() == 2 &&
          operands[0].kind == ptx::Operand::Kind::reg && !operands[1].members.empty() &&
          operands[1].members[0].kind == ptx::Operand::Kind::frame) {
        declare(operands[0].index, arguments[operands[1].members[0].index]);
      }
    }
    for (std::uint32_t i = 0; i < code_.instructions.size(); ++i) gather(i);
  }

  bool is_signed(std::uint32_t instruction) { return evidence_[root(instruction)] == kSaysSigned; }

 private:
  std::size_t root(std::size_t member) {
    while (groups_[member] != member) member = groups_[member] = groups_[groups_[member]];
    return member;
  }

  void join(std::uint32_t instruction, std::uint32_t reg) {
    const std::size_t own = root(instruction), other = root(code_.instructions.size() + reg);
    evidence_[own] |= declared_[reg] != 0 ? declared_[reg] : evidence_[other];
    if (declared_[reg] == 0) groups_[other] = own;
  }

  void gather(std::uint32_t index) {
    const ptx::Instruction& instruction = code_.instructions[index];
    const auto join_to = [&](std::uint32_t reg) { join(index, reg); };
    if (is_one_of(instruction.opcode, {"ld", "st"})) {
      for (const ptx::Operand& operand : instruction.operands) {
        ptx::for_each_register(operand, [&](std::uint32_t reg) {
          if (operand.kind == ptx::Operand::Kind::address) {
            evidence_[root(index)] |= pointee_[reg];
          } else {
            join(index, reg);
          }
        });
      }
    } else if (const Evidence said = evidence_of(instruction)) {
      evidence_[root(index)] |= said;
      ptx::for_each_register_read(instruction, join_to);
      if (instruction.opcode != "cvt" && instruction.opcode != "setp")
        ptx::for_each_register_written(instruction, join_to);
    } else if (is_one_of(instruction.opcode,
                         {"mov", "add", "sub", "mul", "mad", "neg", "and", "or", "xor", "shl"})) {
      gather_arithmetic(index);
    }
  }

  void gather_arithmetic(std::uint32_t index) {
    const ptx::Instruction& instruction = code_.instructions[index];
    Evidence pointee = 0;
    ptx::for_each_register_read(instruction, [&](std::uint32_t reg) {
      pointee |= pointee_[reg];
      join(index, reg);
    });
    ptx::for_each_register_written(instruction, [&](std::uint32_t reg) {
      if (pointee_[reg] == 0) pointee_[reg] = pointee;
      join(index, reg);
    });
    // threadIdx and its kin.
    if (instruction.operands.size() == 2 &&
        instruction.operands[1].kind == ptx::Operand::Kind::special) {
      evidence_[root(index)] |= kSaysUnsigned;
    }
  }

  const ptx::Function& code_;
  std::vector<Evidence> declared_, pointee_;  // By register.
  std::vector<std::size_t> groups_;           // Instructions, and then registers.
  std::vector<Evidence> evidence_;
};

}  // namespace

std::vector<bool> signed_instructions(const DebugModule& module, const FunctionMap& map) {
  ExpressionGroups groups(module, map);
  std::vector<bool> is_signed(map.instructions.size());
  for (std::uint32_t i = 0; i < is_signed.size(); ++i) is_signed[i] = groups.is_signed(i);
  return is_signed;
}

}  // namespace workbook::debug
