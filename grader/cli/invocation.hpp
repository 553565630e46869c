// Commands written out for the user to type, and printing to the terminal.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/files.hpp"

namespace workbook::cli {

/// How the user started the grader: $WORKBOOK_INVOKED_AS, which ./grade sets, or the program.
std::string program_word();

/// As in "./grade check b --case 'one over'".
std::string command_text(const std::vector<std::string>& words);

/// Writes and flushes, so that the two streams stay in order. In CI it defuses log commands.
void show(std::string_view text, std::FILE* stream = stdout);

/// For a command whose work is the files that it writes: it goes on when nobody reads its output.
void outlive_closed_pipes();

/// Shows `prompt`, and reads a line of standard input, trimmed. Nothing at the end of the input.
std::optional<std::string> ask(std::string_view prompt, std::FILE* stream = stdout);

}  // namespace workbook::cli
