#include "report/terminal/highlight.hpp"

#include "report/terminal/layout.hpp"
#include "text/cpp_lexer.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

Colour colour_of_name(std::string_view name) {
  constexpr std::string_view kKeywords =
      " auto bool break case char const constexpr continue dim3 do double else extern false float "
      "for if inline int long nullptr return short size_t sizeof static struct switch template "
      "true typename unsigned using void volatile while ";
  constexpr std::string_view kBuiltIns = " blockDim blockIdx gridDim threadIdx warpSize ";
  const std::string word = " " + std::string(name) + " ";
  if (name.starts_with("__") || kBuiltIns.find(word) != std::string_view::npos) return Colour::code;
  return kKeywords.find(word) != std::string_view::npos ? Colour::accent : Colour::plain;
}

Colour colour_of(const CppToken& token) {
  if (token.kind == CppToken::Kind::comment) return Colour::faint;
  if (token.kind == CppToken::Kind::string) return Colour::good;
  return token.kind == CppToken::Kind::identifier ? colour_of_name(token.text) : Colour::plain;
}

}  // namespace

std::vector<Span> code_spans(std::string_view source) {
  std::vector<Span> spans;
  for (const CppToken& token : lex_cpp(source)) {
    spans.push_back({std::string(token.text), colour_of(token)});
  }
  return spans;
}

std::string highlighted(std::string_view source, const Style& style) {
  std::string code = displayable(source, style, true);
  if (!style.colour) return code;
  std::string painted;
  for (const Span& token : code_spans(code)) {
    std::vector<std::string> lines = split(token.text, '\n');
    for (std::string& line : lines) line = style.paint(token.colour, line);
    painted += join(lines, "\n");
  }
  return painted;
}

}  // namespace workbook
