#include "ptx/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "ptx/parser.hpp"

namespace workbook::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_octal(char c) { return c >= '0' && c <= '7'; }

bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%';
}

bool continues_word(char c) { return (starts_name(c) && c != '%') || is_digit(c) || c == '.'; }

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text), rest_(text) {
  skip_blanks_and_comments();
  token_ = rest_.substr(0, token_length());
}

bool Lexer::at_number() const { return !at_end() && is_digit(token_[0]); }
bool Lexer::at_name() const { return !at_end() && starts_name(token_[0]); }

void Lexer::skip_blanks_and_comments() {
  const auto drop_through = [this](std::string_view end) {
    const std::size_t found = rest_.find(end, 2);
    rest_.remove_prefix(found == std::string_view::npos ? rest_.size() : found + end.size());
  };
  while (!rest_.empty()) {
    if (static_cast<unsigned char>(rest_[0]) <= ' ') {
      rest_.remove_prefix(1);
    } else if (rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (rest_.starts_with("/*")) {
      drop_through("*/");
    } else {
      return;
    }
  }
}

std::size_t Lexer::token_length() const {
  if (rest_.empty()) return 0;
  std::size_t length = 1;
  if (rest_[0] == '"') {
    while (length < rest_.size() && rest_[length] != '"') length += rest_[length] == '\\' ? 2 : 1;
    return std::min(length + 1, rest_.size());
  }
  if (rest_.starts_with("<<") || rest_.starts_with(">>")) return 2;
  if (!continues_word(rest_[0]) && rest_[0] != '%') return 1;

  const bool decimal = is_digit(rest_[0]) && !(rest_.size() > 1 && starts_name(rest_[1]) &&
                                               rest_[1] != 'e' && rest_[1] != 'E');
  while (length < rest_.size()) {
    const char c = rest_[length];
    const bool exponent_sign = decimal && (c == '-' || c == '+') && (rest_[length - 1] | 32) == 'e';
    if (rest_[0] == '.' && c == '.') break;  // `.reg.b32` is two directives.
    if (rest_.substr(length).starts_with("::")) {
      length += 2;
    } else if (continues_word(c) || exponent_sign) {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

std::string_view Lexer::take() {
  if (at_end()) fail("the text ends too soon");
  const std::string_view taken = token_;
  rest_.remove_prefix(taken.size());
  skip_blanks_and_comments();
  token_ = rest_.substr(0, token_length());
  return taken;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(fmt::format("expected `{}`", token));
}

std::string_view Lexer::take_name() {
  if (!at_name()) fail("expected a name");
  return take();
}

std::uint64_t Lexer::take_integer() {
  std::string_view digits = token_;
  if (digits.ends_with('U')) digits.remove_suffix(1);
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    const char letter = static_cast<char>(digits[1] | 32);
    base = letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
    if (base != 8) digits.remove_prefix(2);
  }
  std::uint64_t value = 0;
  const auto [stop, problem] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (problem != std::errc{} || stop != digits.end()) fail("expected a whole number");
  take();
  return value;
}

std::string Lexer::take_string() {
  if (!at_string() || token_.size() < 2) fail("expected a string");
  const std::string_view quoted = take();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
    } else if (i + 4 < quoted.size() && std::all_of(&quoted[i + 1], &quoted[i + 4], is_octal)) {
      text += static_cast<char>((quoted[i + 1] - '0') * 64 + (quoted[i + 2] - '0') * 8 +
                                (quoted[i + 3] - '0'));
      i += 3;
    } else {
      text += quoted[++i];
    }
  }
  return text;
}

void Lexer::skip_past(std::string_view token) {
  while (take() != token) {
  }
}

void Lexer::fail(std::string_view problem) const {
  const auto line = 1 + std::count(text_.begin(), text_.end() - rest_.size(), '\n');
  throw ParseError(
      fmt::format("line {} of the PTX, at `{}`: {}", line, token_.substr(0, 40), problem));
}

}  // namespace workbook::ptx
