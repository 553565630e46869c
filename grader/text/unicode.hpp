// UTF-8: checking it, mending it, and making it safe to print.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace workbook {

constexpr char32_t kReplacementCharacter = 0xFFFD;

/// Removes the first character of `text`, which is not empty. A stray byte is U+FFFD.
char32_t take_character(std::string_view& text);
void append_character(std::string& text, char32_t character);

bool is_utf8(std::string_view bytes);
/// With U+FFFD for each byte that is not part of a character.
std::string valid_utf8(std::string_view bytes);
/// At most `most_bytes` from the start, without cutting a character in two.
std::string_view utf8_prefix(std::string_view text, std::size_t most_bytes);

/// Valid UTF-8 that cannot steer a terminal: control and direction-changing characters are spelt
/// out, as in "\x1b". Newlines and tabs stay, and CRLF is a newline. It is legal in XML too.
std::string terminal_safe(std::string_view bytes);
/// The same for a name or a message that must stay on one line: newlines are spelt out too.
std::string terminal_safe_line(std::string_view bytes);

}  // namespace workbook
