#include "extension/serve/parameter_names.hpp"

#include <cstdlib>
#include <span>

#include "text/cpp_lexer.hpp"

namespace workbook::extension {
namespace {

/// `tokens` start after a list's "(". Each parameter ends with its name, or with a default value.
std::vector<std::string> names_in_list(std::span<const CppToken> tokens) {
  std::vector<std::string> names(1);
  int depth = 0;
  bool in_default = false;
  for (const CppToken& token : tokens) {
    const std::string_view text = token.text;
    if (depth == 0 && text == ")") return names;
    if (text == "(" || text == "[" || text == "{" || text == "<") ++depth;
    if (text == ")" || text == "]" || text == "}" || text == ">") --depth;
    if (text == ">>") depth -= 2;
    if (depth != 0) continue;
    if (text == ",") names.emplace_back();
    in_default = text == "=" || (in_default && text != ",");
    if (token.kind == CppToken::Kind::identifier && !in_default) names.back() = text;
  }
  return {};
}

}  // namespace

std::vector<std::string> parameter_names(std::string_view source, const KernelInfo& kernel) {
  // Overloads share the name, so the mention that is nearest to the kernel's own line counts.
  constexpr int kFarthest = 30;
  std::string name = kernel.name.substr(0, kernel.name.find('<'));
  name.erase(0, name.rfind(':') + 1);
  const std::vector<CppToken> tokens = code_tokens(source);
  std::size_t nearest = tokens.size();
  int distance = kFarthest;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const int away = std::abs(tokens[i].line - kernel.where.line);
    if (tokens[i].text != name || tokens[i + 1].text != "(" || away >= distance) continue;
    nearest = i + 2;
    distance = away;
  }
  std::vector<std::string> names = names_in_list(std::span(tokens).subspan(nearest));
  if (names.size() != kernel.parameter_bytes.size()) names.clear();
  return names;
}

}  // namespace workbook::extension
