#include "toolchain/includes.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "text/cpp_lexer.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

/// The "name" or <name> that starts at `offset`.
std::optional<Include> name_at(std::string_view text, std::size_t offset) {
  constexpr std::size_t kLongestName = 4096;
  const std::string_view rest = text.substr(offset, kLongestName);
  const bool quoted = rest.starts_with('"');
  if (!quoted && !rest.starts_with('<')) return std::nullopt;
  const std::size_t end = rest.find_first_of(quoted ? "\"\n" : ">\n", 1);
  if (end == std::string_view::npos || rest[end] == '\n' || end == 1) return std::nullopt;
  return Include{rest.substr(0, end + 1), replace_all(rest.substr(1, end - 1), "\\", "/"), quoted};
}

}  // namespace

Includes includes_in(std::string_view text) {
  const std::vector<CppToken> tokens = code_tokens(text);
  Includes includes;
  std::multimap<std::string_view, Include> macros;
  std::set<std::string_view> included_macros;
  std::size_t taken_to = 0;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (!tokens[i].in_directive || !tokens[i + 2].in_directive || tokens[i].offset < taken_to)
      continue;
    const bool opens = tokens[i].text == "#" && (i == 0 || tokens[i - 1].line != tokens[i].line);
    const bool is_directive = opens && tokens[i + 1].text == "include";
    std::optional<Include> found;
    if (is_directive || (tokens[i].text == "__has_include" && tokens[i + 1].text == "(")) {
      found = name_at(text, tokens[i + 2].offset);
      if (!found) included_macros.insert(tokens[i + 2].text);
      if (found) includes.named.emplace_back(*found).is_directive = is_directive;
    } else if (opens && tokens[i + 1].text == "define" && i + 3 < tokens.size() &&
               tokens[i + 3].line == tokens[i].line) {
      found = name_at(text, tokens[i + 3].offset);
      if (found) macros.emplace(tokens[i + 2].text, *found);
    }
    if (found) taken_to = found->spelling.data() + found->spelling.size() - text.data();
  }
  for (const auto& [macro, include] : macros) {
    if (included_macros.contains(macro)) includes.named.push_back(include);
  }
  includes.computes_some = !included_macros.empty();
  std::ranges::sort(includes.named, {}, [](const Include& each) { return each.spelling.data(); });
  return includes;
}

}  // namespace workbook
