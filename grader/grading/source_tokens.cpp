#include "grading/source_tokens.hpp"

#include <algorithm>
#include <cctype>

namespace workbook {
namespace {

bool is_word_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Of the text up to and with `close`, which a backslash before it escapes, or to the line's end.
std::size_t length_until(std::string_view text, char close) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != close && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return length_until(text, '\n');
  // An unclosed comment is no comment, but an error for the compiler to name.
  if (const std::size_t end = text.starts_with("/*") ? text.find("*/", 2) : 0; end != 0) {
    return end == std::string_view::npos ? text.size() : end + 2;
  }
  if (text[0] == '"' || text[0] == '\'') return length_until(text, text[0]);
  const bool number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  std::size_t length = 0;
  while (length < text.size() && (is_word_part(text[length]) || (number && text[length] == '\'')))
    ++length;
  return std::max<std::size_t>(length, 1);
}

}  // namespace

std::vector<std::string> source_tokens(std::string_view source) {
  std::vector<std::string> tokens;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_length(source));
    source.remove_prefix(token.size());
    const bool comment =
        token.starts_with("//") || (token.starts_with("/*") && token.ends_with("*/"));
    if (!comment && std::isspace(static_cast<unsigned char>(token[0])) == 0)
      tokens.emplace_back(token);
  }
  return tokens;
}

}  // namespace workbook
