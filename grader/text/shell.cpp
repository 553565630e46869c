#include "text/shell.hpp"

#include <fmt/core.h>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./,:@%";
  if (!word.empty() && word[0] != '=' && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  if (terminal_safe_line(word) == word && word.find('\t') == std::string_view::npos) {
    return "'" + replace_all(word, "'", "'\\''") + "'";
  }
  std::string escaped = "$'";
  for (const char byte : word) {
    escaped += kPlain.find(byte) != std::string_view::npos
                   ? std::string(1, byte)
                   : fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return escaped + "'";
}

}  // namespace workbook
