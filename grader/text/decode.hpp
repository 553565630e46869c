// Reads text files as people save them, on any system and in any editor.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace workbook {

/// As valid UTF-8 with "\n" line ends and no byte-order mark. Takes UTF-8, UTF-16 and UTF-32 with
/// or without a mark, CRLF and lone CR, and the usual legacy code pages, which it guesses.
/// A NUL in the result means that the file is not text.
std::string decode_text(std::string_view bytes);

/// `decode_text` of a file. Throws Error as `read_file` does.
std::string read_text(const std::filesystem::path& path, std::size_t limit = std::size_t{1} << 26);

}  // namespace workbook
