#include "toolchain/line_directives.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "text/cpp_lexer.hpp"
#include "text/edit.hpp"

namespace workbook {
namespace {

bool is_line_directive(std::span<const CppToken> directive) {
  // A continuation may split the directive's name, so the pieces are joined first.
  std::string joined;
  for (const CppToken& token : directive) {
    if (token.is_code() || !token.text.starts_with('\\')) joined += token.text;
  }
  const std::vector<CppToken> tokens = code_tokens(joined);
  return tokens.size() > 1 &&
         (tokens[1].text == "line" || tokens[1].kind == CppToken::Kind::number);
}

}  // namespace

std::string without_line_directives(std::string_view source) {
  const std::vector<CppToken> tokens = lex_cpp(source);
  const auto in_directive = [](const CppToken& token) { return token.in_directive; };
  std::vector<Edit> edits;
  for (auto end = tokens.begin(); end != tokens.end();) {
    const auto start = std::find_if(end, tokens.end(), in_directive);
    end = std::find_if_not(start, tokens.end(), in_directive);
    if (!is_line_directive({start, end})) continue;
    const std::string_view text = text_of({start, end});
    edits.push_back({text, std::string(std::count(text.begin(), text.end(), '\n'), '\n')});
  }
  return edited(source, edits);
}

}  // namespace workbook
