#include "extension/serve/parameters.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <span>

#include "extension/symbols.hpp"
#include "text/cpp_lexer.hpp"

namespace workbook::extension {
namespace {

/// Each parameter's tokens outside brackets, up to any default value. `tokens` follow the "(".
std::vector<std::vector<CppToken>> parameters_in(std::span<const CppToken> tokens) {
  std::vector<std::vector<CppToken>> parameters(1);
  int depth = 0;
  bool in_default = false;
  for (const CppToken& token : tokens) {
    const std::string_view text = token.text;
    if (depth == 0 && text == ")") return parameters;
    if (text == "(" || text == "[" || text == "{" || text == "<") ++depth;
    if (text == ")" || text == "]" || text == "}" || text == ">") --depth;
    if (text == ">>") depth -= 2;
    if (depth != 0) continue;
    in_default = text == "=" || (in_default && text != ",");
    if (text == ",") parameters.emplace_back();
    if (text != "," && !in_default) parameters.back().push_back(token);
  }
  return {};
}

std::string last_name_in(const std::vector<CppToken>& tokens) {
  std::string_view name;
  for (const CppToken& token : tokens) {
    if (token.kind == CppToken::Kind::identifier && token.text != "const") name = token.text;
  }
  return std::string(name);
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
  std::vector<std::string> names;
  for (const auto& parameter : parameters_in(std::span(tokens).subspan(nearest)))
    names.push_back(last_name_in(parameter));
  if (names.size() != kernel.parameter_bytes.size()) names.clear();
  return names;
}

std::vector<std::uint32_t> pointee_bytes(const KernelInfo& kernel) {
  // A pointer to char may be meant for any bytes.
  static const std::map<std::string, std::uint32_t> kSizes = {
      {"short", 2}, {"__half", 2}, {"Half", 2}, {"__nv_bfloat16", 2}, {"BFloat16", 2},
      {"int", 4},   {"float", 4},  {"long", 8}, {"double", 8}};
  const std::string signature = demangled(kernel.symbol);
  const std::vector<CppToken> tokens = code_tokens(signature);
  // The list is the last parenthesis.
  std::size_t open = tokens.size();
  for (int depth = 0; open > 0 && (depth > 0 || open == tokens.size());) {
    const std::string_view text = tokens[--open].text;
    depth += text == ")" ? 1 : text == "(" ? -1 : 0;
  }
  std::vector<std::uint32_t> sizes;
  for (const auto& parameter :
       parameters_in(std::span(tokens).subspan(std::min(open + 1, tokens.size())))) {
    const auto known = kSizes.find(last_name_in(parameter));
    const bool is_pointer = std::ranges::count(parameter, "*", &CppToken::text) == 1;
    sizes.push_back(is_pointer && known != kSizes.end() ? known->second : 0);
  }
  if (sizes.size() != kernel.parameter_bytes.size()) sizes.assign(kernel.parameter_bytes.size(), 0);
  return sizes;
}

}  // namespace workbook::extension
