// Guesses the legacy code page of text that is not UTF-8, and converts from it.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// Knows Windows-1252, Windows-1251, GBK, Shift JIS and Big5. A wrong guess garbles letters beyond
/// ASCII, but never ends a line with the half of a character that looks like a backslash.
/// Lines that are valid UTF-8 stay as they are.
std::string decode_code_page(std::string_view bytes);

}  // namespace workbook
