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
/// The columns that it takes in a terminal: 0, 1 or 2.
std::size_t columns_of(char32_t character);

/// For comparing names: Unicode's NFKC_Casefold. Letter case makes no difference, nor whether an
/// accent is a character of its own, as macOS stores it. Which accent it is does.
std::string case_folded(std::string_view bytes);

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
