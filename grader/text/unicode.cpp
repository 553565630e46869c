#include "text/unicode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "text/strings.hpp"

namespace workbook {
namespace {

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

bool steers_a_terminal(char32_t c) {
  const bool control = (c < 0x20 && c != '\n' && c != '\t') || (c >= 0x7F && c <= 0x9F);
  const bool layout = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || layout || c == 0xFFFE || c == 0xFFFF;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? character : kReplacementCharacter;
}

void append_character(std::string& text, char32_t character) {
  const auto code = static_cast<utf8proc_int32_t>(character);
  utf8proc_uint8_t bytes[4];
  const utf8proc_ssize_t length =
      utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : kReplacementCharacter, bytes);
  text.append(bytes, bytes + length);
}

std::size_t columns_of(char32_t character) {
  return character < 0x80 ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(character));
}

std::string case_folded(std::string_view bytes) {
  const std::string text = valid_utf8(bytes);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  if (!folded) throw std::bad_alloc();
  return reinterpret_cast<const char*>(folded.get());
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
