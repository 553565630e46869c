#include "ptx/module.hpp"

#include <algorithm>
#include <bit>

namespace workbook::ptx {

bool Instruction::has(std::string_view modifier) const {
  return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

std::string Instruction::spelling() const {
  std::string text = opcode;
  for (const std::string& modifier : modifiers) text += "." + modifier;
  return text;
}

std::uint64_t literal_bits(const Operand& literal, Type type) {
  if (literal.kind == Operand::Kind::f64 && size_of(type) == 4) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(literal.value)));
  }
  if (literal.kind == Operand::Kind::f32 && type == Type::f64) {
    const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(literal.value));
    return std::bit_cast<std::uint64_t>(static_cast<double>(single));
  }
  return literal.value;
}

}  // namespace workbook::ptx
