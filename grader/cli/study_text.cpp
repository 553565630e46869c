#include "cli/study_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/invocation.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/markdown.hpp"
#include "report/terminal/printer.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

constexpr std::size_t kStandingWidth = 17;

std::string standing_text(Standing standing, const std::string& points, const Style& style) {
  switch (standing) {
    case Standing::passed:
      return style.paint(Colour::good, "passed " + points);
    case Standing::failing:
      return style.paint(Colour::bad, "failing " + points);
    case Standing::edited:
      return style.paint(Colour::warning, "not checked yet");
    case Standing::cell_changed:
      return style.paint(Colour::warning, "cell changed");
    case Standing::not_started:
      break;
  }
  return style.paint(Colour::faint, "not started");
}

}  // namespace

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

std::string list_text(const Study& study, std::string current, const Style& style) {
  std::size_t id_width = 0;
  for (const CellRef& cell : study.cells) id_width = std::max(id_width, cell.id.size());
  std::string text;
  std::string track;
  std::size_t passed = 0;
  double points = 0;
  double most = 0;
  for (const auto& [cell, standing] : study.survey()) {
    if (current.empty() && standing != Standing::passed) current = cell.id;
    if (cell.track != std::exchange(track, cell.track)) {
      text += (text.empty() ? "" : "\n") +
              paragraph(track.empty() ? "Other cells" : track, style, 0, Colour::accent);
    }

    const double earned = study.progress.points(cell, standing);
    const std::string line = fmt::format(
        "{} {}  {} {}", cell.id == current ? style.paint(Colour::accent, ">") : " ",
        style.paint(cell.id == current ? Colour::strong : Colour::plain, padded(cell.id, id_width)),
        padded(standing_text(standing, score_text(earned, cell.max_points), style), kStandingWidth),
        displayable(terminal_safe_line(cell.title), style));
    text += clipped(line, style.width, style) + "\n";
    if (standing == Standing::passed) ++passed;
    points += earned;
    most += cell.max_points;
  }
  return fmt::format("{}\n{}, {} points\n", text, progress_bar(passed, study.cells.size(), style),
                     score_text(points, most));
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
    text += fmt::format("  {}  {}\n", padded(purpose + ":", width + 1),
                        style.paint(Colour::code, terminal_safe_line(command)));
  }
  return text;
}

}  // namespace workbook::cli
