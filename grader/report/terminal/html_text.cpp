#include "report/terminal/html_text.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {

std::string entity_text(std::string_view entity) {
  constexpr std::pair<std::string_view, std::string_view> kNamed[] = {
      {"&amp;", "&"},   {"&lt;", "<"},    {"&gt;", ">"},    {"&quot;", "\""}, {"&nbsp;", "\u00a0"},
      {"&times;", "×"}, {"&le;", "≤"},    {"&ge;", "≥"},    {"&rarr;", "→"},  {"&mdash;", "—"},
      {"&ndash;", "–"}, {"&minus;", "−"}, {"&hellip;", "…"}};
  for (const auto& [name, text] : kNamed) {
    if (name == entity) return std::string(text);
  }
  if (!entity.starts_with("&#")) return std::string(entity);
  const bool hexadecimal = entity[2] == 'x' || entity[2] == 'X';
  const std::string digits(entity.substr(hexadecimal ? 3 : 2));
  std::string text;
  append_character(
      text, std::min(std::strtoul(digits.c_str(), nullptr, hexadecimal ? 16 : 10), 0x10FFFFUL));
  return text;
}

std::string without_tags(std::string_view html) {
  std::string words;
  while (!html.empty()) {
    const std::size_t open = std::min(html.find('<'), html.size());
    words += html.substr(0, open);
    html.remove_prefix(open);
    const std::string_view closer = html.starts_with("<!--") ? "-->" : ">";
    html.remove_prefix(
        std::min(std::min(html.find(closer), html.size()) + closer.size(), html.size()));
  }
  return join(split_words(words), " ");
}

}  // namespace workbook
