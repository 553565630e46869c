#include "report/terminal/highlight.hpp"

#include <algorithm>
#include <cctype>

#include "report/terminal/layout.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

bool is_name_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || std::isalnum(byte) != 0 || c == '_';
}

Ink ink_of_name(std::string_view name) {
  constexpr std::string_view kKeywords =
      " auto bool break case char const constexpr continue dim3 do double else extern false float "
      "for if inline int long nullptr return short size_t sizeof static struct switch template "
      "true typename unsigned using void volatile while ";
  constexpr std::string_view kBuiltIns = " blockDim blockIdx gridDim threadIdx warpSize ";
  const std::string word = " " + std::string(name) + " ";
  if (name.starts_with("__") || kBuiltIns.find(word) != std::string_view::npos) return Ink::code;
  return kKeywords.find(word) != std::string_view::npos ? Ink::accent : Ink::plain;
}

std::size_t string_length(std::string_view code) {
  std::size_t at = 1;
  while (at < code.size() && code[at] != '"' && code[at] != '\n') at += code[at] == '\\' ? 2 : 1;
  return std::min(at + 1, code.size());
}

Span first_token(std::string_view code) {
  const auto token = [&](std::size_t length, Ink ink) {
    return Span{std::string(code.substr(0, length)), ink};
  };
  if (code.starts_with("//")) return token(code.find('\n'), Ink::faint);
  if (code.starts_with("/*"))
    return token(std::min(code.find("*/", 2), code.size()) + 2, Ink::faint);
  if (code[0] == '"') return token(string_length(code), Ink::good);
  const std::size_t name =
      std::find_if_not(code.begin(), code.end(), is_name_character) - code.begin();
  return name == 0 ? token(1, Ink::plain) : token(name, ink_of_name(code.substr(0, name)));
}

}  // namespace

std::vector<Span> code_spans(std::string_view source) {
  std::vector<Span> spans;
  for (; !source.empty(); source.remove_prefix(spans.back().text.size())) {
    spans.push_back(first_token(source));
  }
  return spans;
}

std::string highlighted(std::string_view source, const Style& style) {
  std::string code = displayable(source, style, true);
  if (!style.colour) return code;
  std::string painted;
  for (const Span& token : code_spans(code)) {
    std::vector<std::string> lines = split(token.text, '\n');
    for (std::string& line : lines) line = style.paint(token.ink, line);
    painted += join(lines, "\n");
  }
  return painted;
}

}  // namespace workbook
