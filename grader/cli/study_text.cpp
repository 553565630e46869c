#include "cli/study_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/invocation.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/markdown.hpp"
#include "report/terminal/printer.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {

std::string hints_text(const Study& study, const Cell& cell, const Style& style) {
  const std::size_t count = cell.hints.size();
  if (count == 0) return paragraph(cell.id + " has no hints.", style);
  const std::size_t shown = std::min(study.progress.of(cell.id).hints_shown, count);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    const std::string heading = fmt::format("Hint {} of {} for {}", i + 1, count, cell.id);
    text += (i == 0 ? "" : "\n") +
            paragraph(heading, style, 0, i + 1 == shown ? Colour::accent : Colour::faint) +
            render_markdown(cell.hints[i], style, 2);
  }
  return text;
}

std::string progress_bar(std::size_t passed, std::size_t cells, const Style& style) {
  const std::size_t width = std::min<std::size_t>(cells, style.width / 4);
  const std::size_t full = passed == 0 ? 0 : std::max<std::size_t>(1, passed * width / cells);
  return fmt::format("[{}{}] {} of {} passed",
                     style.paint(Colour::good, repeated(style.glyph("█", "#"), full)),
                     style.paint(Colour::faint, repeated(style.glyph("·", "."), width - full)),
                     passed, counted(cells, "cell"));
}

std::string introduction_text(const Cell& cell, const std::string& lead, const Style& style) {
  return wrapped({{lead}, {cell.title, Colour::accent}, {" (" + cell.id + ")"}}, style) +
         render_markdown(cell.summary, style, 2);
}

std::string suggestions_text(const Suggestions& suggestions, const Style& style) {
  std::size_t width = 0;
  for (const auto& suggestion : suggestions) width = std::max(width, suggestion.first.size());
  std::string text;
  for (const auto& [purpose, command] : suggestions) {
    const std::string lead = "  " + padded(purpose + ":", width + 3),
                      words = style.paint(Colour::code, terminal_safe_line(command));
    const std::size_t needed = display_width(words), room = style.width;
    // A command is never broken, but may take a line of its own if it fits there.
    const bool below = lead.size() + needed > room && needed + 4 <= room;
    text += (below ? "  " + purpose + ":\n    " : lead) + words + "\n";
  }
  return text;
}

}  // namespace workbook::cli
