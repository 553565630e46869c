#include "ptx/declaration.hpp"

#include <fmt/core.h>

#include <bit>

#include "ptx/literal.hpp"

namespace workbook::ptx {
namespace {

constexpr std::uint64_t kMaxVariableBytes = std::uint64_t{1} << 40;
constexpr std::uint64_t kMaxAlignment = 1 << 16;

/// Returns the bytes of one element.
std::uint64_t parse_attributes(Lexer& lexer, Variable& variable) {
  std::uint64_t lanes = 1, alignment = 0;
  bool pointee = false;  // After `.ptr`, a space and an alignment describe what is pointed to.
  while (lexer.at_directive()) {
    const std::string_view word = lexer.take();
    if (word == ".align") {
      const std::uint64_t value = lexer.take_integer();
      if (!std::has_single_bit(value) || value > kMaxAlignment) lexer.fail("a bad alignment");
      if (!pointee) alignment = value;
    } else if (word == ".attribute") {
      lexer.expect("(");
      variable.managed = lexer.peek() == ".managed";
      lexer.skip_past(")");
    } else if (word == ".v2" || word == ".v4") {
      lanes = word[2] - '0';
    } else if (word == ".ptr") {
      pointee = true;
    } else if (const auto type = type_named(word.substr(1))) {
      variable.type = *type;
    } else if (!space_named(word)) {
      lexer.fail(fmt::format("a variable of type {}", word));
    }
  }
  const std::uint64_t bytes = lanes * size_of(variable.type);
  variable.alignment = alignment != 0 ? alignment : bytes;
  return bytes;
}

Operand parse_symbol(Lexer& lexer) {
  const bool generic = lexer.accept("generic");
  if (generic) lexer.expect("(");
  Operand symbol{.kind = Operand::Kind::special, .name = std::string(lexer.take_name())};
  if (generic) lexer.expect(")");
  symbol.value = parse_offset(lexer);
  return symbol;
}

void parse_initial_value(Lexer& lexer, Variable& variable) {
  const std::uint32_t size = size_of(variable.type);
  std::uint64_t bits = 0;
  if (lexer.at_name()) {
    variable.relocations.push_back({variable.initial.size(), size, 0, parse_symbol(lexer)});
  } else if (bits = literal_bits(parse_constant(lexer), variable.type); lexer.accept("(")) {
    const auto shift = static_cast<std::uint32_t>(std::countr_zero(bits) % 64);
    variable.relocations.push_back({variable.initial.size(), size, shift, parse_symbol(lexer)});
    lexer.expect(")");
  }
  variable.initial.append(reinterpret_cast<const char*>(&bits), size);
}

void parse_initialiser(Lexer& lexer, Variable& variable) {
  std::size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (lexer.peek() != "}") parse_initial_value(lexer, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("expected `}`");
}

}  // namespace

std::optional<Space> space_named(std::string_view directive) {
  if (directive == ".global") return Space::global;
  if (directive == ".const") return Space::constant;
  if (directive == ".shared") return Space::shared;
  if (directive == ".local") return Space::local;
  if (directive == ".param") return Space::param;
  return std::nullopt;
}

Variable parse_variable(Lexer& lexer) {
  Variable variable;
  const auto space = space_named(lexer.peek());
  if (!space) lexer.fail("expected a state space");
  lexer.take();
  variable.space = *space;
  variable.bytes = parse_attributes(lexer, variable);
  variable.symbol = lexer.take_name();
  while (lexer.accept("[")) {
    const std::uint64_t length = lexer.peek() == "]" ? 0 : parse_constant(lexer).value;
    if (length != 0 && variable.bytes > kMaxVariableBytes / length) lexer.fail("an absurd size");
    variable.bytes *= length;
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initialiser(lexer, variable);
  if (variable.bytes == 0) variable.bytes = variable.initial.size();
  if (variable.initial.size() > variable.bytes) lexer.fail("the initialiser is too long");
  return variable;
}

}  // namespace workbook::ptx
