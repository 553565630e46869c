#include "grading/kept_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/unicode.hpp"

namespace workbook {
namespace {

/// So much is kept however many lines it has.
constexpr std::size_t kLeastKeptBytes = 16 << 10;
constexpr std::string_view kCutNote = "[the rest of the output is left out";

}  // namespace

std::string kept_output(std::string_view printed) {
  std::size_t end = 0;
  for (std::size_t line = 0; end < printed.size() && (line < kKeptLines || end < kLeastKeptBytes);
       ++line) {
    end = std::min(printed.find('\n', end), printed.size() - 1) + 1;
  }
  const std::string_view kept = utf8_prefix(printed, std::min(end, kMostKeptBytes)),
                         rest = printed.substr(kept.size());
  if (rest.empty()) return valid_utf8(printed);
  const auto lines = std::ranges::count(rest, '\n') + (rest.ends_with('\n') ? 0 : 1);
  return fmt::format("{}{}{}: {} more line{}. The limit is {} lines, or {} MiB]\n",
                     valid_utf8(kept), kept.ends_with('\n') ? "" : "\n", kCutNote, lines,
                     lines == 1 ? "" : "s", kKeptLines, kMostKeptBytes >> 20);
}

bool is_cut_note(std::string_view line) { return line.starts_with(kCutNote); }

}  // namespace workbook
