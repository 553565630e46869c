#include "ptx/literal.hpp"

#include <bit>
#include <charconv>

namespace workbook::ptx {
namespace {

constexpr int kMaxExpressionDepth = 32;

struct BinaryOperator {
  std::string_view token;
  int precedence;
  std::uint64_t (*apply)(std::uint64_t, std::uint64_t);
};

using Bits = std::uint64_t;
constexpr BinaryOperator kBinaryOperators[] = {
    {"|", 1, [](Bits a, Bits b) { return a | b; }},
    {"^", 2, [](Bits a, Bits b) { return a ^ b; }},
    {"&", 3, [](Bits a, Bits b) { return a & b; }},
    {"<<", 4, [](Bits a, Bits b) { return a << (b & 63); }},
    {">>", 4,
     [](Bits a, Bits b) { return static_cast<Bits>(static_cast<std::int64_t>(a) >> (b & 63)); }},
    {"+", 5, [](Bits a, Bits b) { return a + b; }},
    {"-", 5, [](Bits a, Bits b) { return a - b; }},
    {"*", 6, [](Bits a, Bits b) { return a * b; }},
};

Operand parse_number(Lexer& lexer) {
  const std::string_view text = lexer.peek();
  const char letter = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 32) : '\0';
  Operand number;
  std::from_chars_result parsed{};
  if (letter == 'f' || letter == 'd') {
    number.kind = letter == 'f' ? Operand::Kind::f32 : Operand::Kind::f64;
    parsed = std::from_chars(text.begin() + 2, text.end(), number.value, 16);
  } else if (letter != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    parsed = std::from_chars(text.begin(), text.end(), value);
    number = {.kind = Operand::Kind::f64, .value = std::bit_cast<std::uint64_t>(value)};
  } else {
    return {.value = lexer.take_integer()};
  }
  if (parsed.ec != std::errc{} || parsed.ptr != text.end()) lexer.fail("expected a number");
  lexer.take();
  return number;
}

Operand parse_expression(Lexer& lexer, int least_precedence, int depth);

Operand parse_term(Lexer& lexer, int depth) {
  if (depth > kMaxExpressionDepth) lexer.fail("the expression is nested too deeply");
  if (lexer.at_number()) return parse_number(lexer);
  if (lexer.accept("WARP_SZ")) return {.value = 32};
  if (lexer.accept("(")) {
    Operand inner = parse_expression(lexer, 0, depth + 1);
    lexer.expect(")");
    return inner;
  }
  if (lexer.accept("+")) return parse_term(lexer, depth + 1);
  if (lexer.accept("~")) return {.value = ~parse_term(lexer, depth + 1).value};
  if (!lexer.accept("-")) lexer.fail("expected a number");
  Operand term = parse_term(lexer, depth + 1);
  if (term.kind == Operand::Kind::integer) {
    term.value = -term.value;
  } else {
    term.value ^= Bits{1} << (term.kind == Operand::Kind::f32 ? 31 : 63);
  }
  return term;
}

const BinaryOperator* binary_operator(std::string_view token) {
  for (const BinaryOperator& candidate : kBinaryOperators) {
    if (candidate.token == token) return &candidate;
  }
  return nullptr;
}

Operand parse_expression(Lexer& lexer, int least_precedence, int depth) {
  Operand left = parse_term(lexer, depth);
  while (const BinaryOperator* next = binary_operator(lexer.peek())) {
    if (next->precedence < least_precedence) break;
    lexer.take();
    const Operand right = parse_expression(lexer, next->precedence + 1, depth + 1);
    if (left.kind != Operand::Kind::integer || right.kind != Operand::Kind::integer) {
      lexer.fail("arithmetic on floating-point literals");
    }
    left.value = next->apply(left.value, right.value);
  }
  return left;
}

}  // namespace

Operand parse_constant(Lexer& lexer) { return parse_expression(lexer, 0, 0); }

std::uint64_t parse_offset(Lexer& lexer) {
  return lexer.peek() == "+" || lexer.peek() == "-" ? parse_constant(lexer).value : 0;
}

}  // namespace workbook::ptx
