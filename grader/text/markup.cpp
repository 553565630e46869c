#include "text/markup.hpp"

#include <fmt/core.h>

#include <cctype>

#include "text/unicode.hpp"

namespace workbook {

std::string url_escaped(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text) {
    const bool plain = std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.';
    escaped += plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

std::string markdown_escaped(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : terminal_safe_line(text)) {
    // CommonMark allows it before any punctuation, which also stops bare addresses becoming links.
    if (std::ispunct(byte) != 0) escaped += '\\';
    escaped += static_cast<char>(byte);
  }
  return escaped;
}

std::string markdown_block(std::string_view text) {
  std::string body = terminal_safe(text);
  if (!body.ends_with('\n')) body += '\n';
  std::size_t longest_run = 2, run = 0;
  for (const char letter : body) {
    run = letter == '`' ? run + 1 : 0;
    if (run > longest_run) longest_run = run;
  }
  const std::string fence(longest_run + 1, '`');
  return fence + "text\n" + body + fence + "\n";
}

}  // namespace workbook
