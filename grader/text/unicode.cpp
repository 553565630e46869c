#include "text/unicode.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstdint>

#include "text/strings.hpp"

namespace workbook {
namespace {

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

bool is_scalar_value(char32_t c) { return c < 0xD800 || (c > 0xDFFF && c <= 0x10FFFF); }

bool steers_a_terminal(char32_t c) {
  const bool control = (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c <= 0x9F);
  const bool layout = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || layout || c == 0xFFFE || c == 0xFFFF;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<std::uint8_t>(text.front());
  const std::size_t length = std::countl_one(lead);
  text.remove_prefix(1);
  if (length == 0) return lead;
  if (length == 1 || length > 4 || text.size() < length - 1) return kReplacementCharacter;
  char32_t character = lead & (0x7F >> length);
  for (const char byte : text.substr(0, length - 1)) {
    if (!is_continuation(byte)) return kReplacementCharacter;
    character = character << 6 | (byte & 0x3F);
  }
  if (character < kLeastOfLength[length] || !is_scalar_value(character)) {
    return kReplacementCharacter;
  }
  text.remove_prefix(length - 1);
  return character;
}

void append_character(std::string& text, char32_t character) {
  if (!is_scalar_value(character)) character = kReplacementCharacter;
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  const int trailing = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80 >> trailing | character >> 6 * trailing);
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | (character >> 6 * i & 0x3F));
  }
}

bool is_utf8(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t before = bytes.size();
    if (take_character(bytes) == kReplacementCharacter && before - bytes.size() == 1) return false;
  }
  return true;
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) append_character(text, take_character(bytes));
  return text;
}

std::string_view utf8_prefix(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  for (int i = 0; i < 3 && most_bytes > 0 && is_continuation(text[most_bytes]); ++i) --most_bytes;
  return text.substr(0, most_bytes);
}

std::string terminal_safe(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    if (bytes.starts_with("\r\n")) bytes.remove_prefix(1);
    const char32_t character = take_character(bytes);
    const std::uint32_t code = character;
    if (!steers_a_terminal(character)) {
      append_character(text, character);
    } else {
      text += code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return text;
}

std::string terminal_safe_line(std::string_view bytes) {
  return replace_all(replace_all(terminal_safe(bytes), "\n", "\\n"), "\t", " ");
}

}  // namespace workbook
