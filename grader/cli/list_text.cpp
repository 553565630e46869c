#include "cli/list_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "cli/study_text.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/printer.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

constexpr std::size_t kStandingWidth = 17, kLeastTitleWidth = 12;
/// What else a cell's line has before its title, and a track's line beside its name.
constexpr std::size_t kMarksWidth = 7, kTrackCountsWidth = 10;
/// About as many as one screen shows.
constexpr std::size_t kMostCellsUnfolded = 20;

using Surveyed = std::span<const SurveyedCell>;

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

std::size_t passed_among(Surveyed cells) {
  return std::ranges::count(cells, Standing::passed, &SurveyedCell::standing);
}

/// Each run of cells that share a track.
std::vector<Surveyed> by_track(Surveyed cells) {
  std::vector<Surveyed> runs;
  while (!cells.empty()) {
    const auto end = std::ranges::find_if(
        cells, [&](const SurveyedCell& each) { return each.cell.track != cells[0].cell.track; });
    runs.emplace_back(cells.begin(), end);
    cells = cells.subspan(runs.back().size());
  }
  return runs;
}

class CourseList {
 public:
  CourseList(const Study& study, const ListView& view, const Style& style)
      : study_(study),
        kind_(view.kind),
        style_(style),
        cells_(study.survey(listed_cells(study, view))),
        tracks_(track_names(study.course)),
        current_(view.current),
        folded_(kind_ == ListView::Kind::overview && cells_.size() > kMostCellsUnfolded) {
    if (current_.empty() && kind_ == ListView::Kind::short_path) {
      for (const SurveyedCell& each : cells_) {
        if (current_.empty() && each.standing != Standing::passed) current_ = each.cell.id;
      }
    } else if (current_.empty()) {
      if (const std::optional<Cell> next = study.first_unfinished()) current_ = next->id;
    }
    for (const SurveyedCell& each : cells_) {
      id_width_ = std::max(id_width_, each.cell.id.size());
      track_width_ = std::max(track_width_, display_width(shown(each.cell.track)));
    }
    // In a narrow window the names give way, so that the standings and the counts show.
    id_width_ = std::min(id_width_, style_.width - kMarksWidth - kStandingWidth);
    track_width_ = std::min(track_width_, style_.width - kTrackCountsWidth);
  }

  std::string text() const {
    std::string text;
    if (kind_ == ListView::Kind::short_path) {
      text = paragraph("The short path", style_, 0, Colour::accent) + cell_lines(cells_);
    } else {
      for (const Surveyed track : by_track(cells_)) {
        if (!folded_ && !text.empty()) text += "\n";
        text += heading(track);
        if (!folded_ || holds_current(track)) text += cell_lines(track);
      }
    }
    return text + "\n" + totals() + further_views();
  }

 private:
  std::string shown(const std::string& text) const {
    return displayable(terminal_safe_line(text), style_);
  }

  std::string fitted(const std::string& text, std::size_t width) const {
    return padded(clipped(text, width, style_), width);
  }

  bool holds_current(Surveyed cells) const {
    return std::ranges::any_of(cells,
                               [&](const SurveyedCell& each) { return each.cell.id == current_; });
  }

  bool is_starred(const Cell& cell) const {
    return kind_ != ListView::Kind::short_path &&
           std::ranges::count(study_.course.short_path, cell.id) != 0;
  }

  std::string heading(Surveyed track) const {
    const std::string& name = track.front().cell.track;
    const auto number = std::ranges::find(tracks_, name) - tracks_.begin() + 1;
    const std::size_t passed = passed_among(track);
    const std::string line = fmt::format(
        "{}  {}",
        style_.paint(Colour::accent,
                     fmt::format("{:>2} {}", number, fitted(shown(name), track_width_))),
        style_.paint(passed == track.size() ? Colour::good : Colour::faint,
                     fmt::format("{}/{}", passed, track.size())));
    return clipped(line, style_.width, style_) + "\n";
  }

  std::string cell_lines(Surveyed cells) const {
    const bool has_titles =
        std::cmp_less(kMarksWidth + id_width_ + kStandingWidth + kLeastTitleWidth, style_.width);
    std::string text;
    for (const auto& [cell, standing] : cells) {
      const bool is_current = cell.id == current_;
      const std::string points =
          score_text(study_.progress.points(cell, standing), cell.max_points);
      const std::string title = has_titles ? " " + shown(cell.title) : "";
      const std::string line = fmt::format(
          "{}  {} {}  {}{}", is_current ? style_.paint(Colour::accent, ">") : " ",
          is_starred(cell) ? "*" : " ",
          style_.paint(is_current ? Colour::strong : Colour::plain, fitted(cell.id, id_width_)),
          padded(standing_text(standing, points, style_), kStandingWidth), title);
      text += clipped(line, style_.width, style_) + "\n";
    }
    return text;
  }

  std::string totals() const {
    double points = 0, most = 0;
    for (const auto& [cell, standing] : cells_) {
      points += study_.progress.points(cell, standing);
      most += cell.max_points;
    }
    const std::string bar = progress_bar(passed_among(cells_), cells_.size(), style_) + ",",
                      score = score_text(points, most) + " points";
    const bool fits = std::cmp_less(display_width(bar + score), style_.width);
    return bar + (fits ? " " : "\n") + score + "\n";
  }

  std::string further_views() const {
    Suggestions views;
    if (folded_) {
      views = {{"One track", study_.command({"list", "NUMBER"})},
               {"Every cell", study_.command({"list", "--all"})}};
    }
    const bool following = study_.progress.on_short_path();
    if (kind_ == ListView::Kind::short_path) {
      views.emplace_back(following ? "Leave it" : "Follow it",
                         study_.command({"next", following ? "--full" : "--short"}));
    } else if (const std::size_t length = study_.short_path().size(); length != 0) {
      views.emplace_back(
          fmt::format("{} short path (*), {}", following ? "Your" : "The", counted(length, "cell")),
          study_.command({"list", "--short"}));
    }
    return suggestions_text(views, style_);
  }

  const Study& study_;
  ListView::Kind kind_;
  const Style& style_;
  std::vector<SurveyedCell> cells_;
  std::vector<std::string> tracks_;
  std::string current_;
  bool folded_;
  std::size_t id_width_ = 0, track_width_ = 0;
};

}  // namespace

std::vector<CellRef> listed_cells(const Study& study, const ListView& view) {
  if (view.kind == ListView::Kind::short_path) return study.short_path();
  std::vector<CellRef> cells = study.cells;
  if (view.kind == ListView::Kind::track)
    std::erase_if(cells, [&](const CellRef& cell) { return cell.track != view.track; });
  return cells;
}

std::string list_text(const Study& study, const ListView& view, const Style& style) {
  return CourseList(study, view, style).text();
}

}  // namespace workbook::cli
