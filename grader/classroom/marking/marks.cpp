#include "classroom/marking/marks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <numeric>
#include <set>

#include "report/points.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

/// The first sentence of a rule's words, without the numbers that differ from case to case.
std::string gist_of_rule(std::string_view advice) {
  std::string gist = "rule: " + without_numbers(advice.substr(0, advice.find(". ")));
  if (gist.ends_with('.')) gist.pop_back();
  return gist;
}

bool lacks_a_file(std::string_view error) {
  return error.ends_with("No such file or directory") ||
         error.starts_with("undefined reference to") || error.starts_with("Unresolved extern");
}

struct Tally {
  double points = 0;
  bool blank = false;
};

Tally tally_of(const StudentMarks& marks, const Column& column, bool every_adjustment) {
  Tally tally;
  for (std::size_t i = 0; i < marks.cells.size(); ++i) {
    const CellMark& mark = marks.cells[i];
    if (column.points.at(i) == 0 || mark.cell.max_points == 0) continue;
    tally.blank = tally.blank || !mark.points();
    tally.points += report::rounded_points(mark.points().value_or(0) *
                                           (column.points[i] / mark.cell.max_points));
  }
  for (const Adjustment& adjustment : marks.adjustments) {
    if (!every_adjustment && !adjustment.is_of(column)) continue;
    tally.blank = tally.blank || adjustment.blank || adjustment.kind == Adjustment::Kind::excused;
    tally.points += adjustment.points;
  }
  tally.points = std::max(0.0, report::rounded_points(tally.points));
  return tally;
}

}  // namespace

void CellMark::summarise(const CellResult& result) {
  verdict = result.verdict;
  graded_points = report::rounded_points(result.points);
  waits_for_gpu = std::ranges::any_of(result.parts, [](const Part& part) { return !part.points; });
  std::set<std::string> seen;
  const auto note = [&](const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      if (finding.severity != Severity::error && finding.kind != FindingKind::rule) continue;
      if (finding.kind == FindingKind::unsupported && unsupported.empty()) {
        unsupported = finding.message;
      }
      if (finding.kind == FindingKind::compile && lacks_a_file(finding.message))
        incomplete = finding.message;
      const bool is_rule = finding.kind == FindingKind::rule && !finding.advice.empty();
      seen.insert(is_rule ? gist_of_rule(finding.advice) : std::string(name_of(finding.kind)));
    }
  };
  note(result.findings);
  for (const CaseResult& one : result.cases) note(one.findings);
  if (verdict == Verdict::unsupported && unsupported.empty()) unsupported = "unsupported";
  faults.assign(seen.begin(), seen.end());
}

std::optional<double> CellMark::points() const {
  if (overridden.given) return overridden.points;
  if (answer.state == AnswerFile::State::missing) return 0;
  // Also when other cases failed: what the unsupported ones would have earned is not known.
  if (result_key.empty() || !unsupported.empty() || waits_for_gpu) return std::nullopt;
  return graded_points;
}

std::string Adjustment::text() const {
  std::string amount;
  if (kind == Kind::by_hand) {
    amount = blank ? fmt::format("not marked yet, of {}.", mark_text(max_points))
                   : fmt::format("{} of {}.", mark_text(points), mark_text(max_points));
  } else if (has_points() && !blank) {
    amount =
        points == 0 ? "no points." : fmt::format("{}{}.", points > 0 ? "+" : "", mark_text(points));
  }
  const std::string words(trim(amount + " " + reason));
  return words.empty() ? label() : label() + ": " + words;
}

std::optional<double> StudentMarks::total() const {
  Column all;
  for (const CellMark& mark : cells) all.points.push_back(mark.cell.max_points);
  const Tally tally = tally_of(*this, all, true);
  return tally.blank ? std::nullopt : std::optional(tally.points);
}

std::optional<double> StudentMarks::total(const Column& column) const {
  const Tally tally = tally_of(*this, column, false);
  return tally.blank ? std::nullopt : std::optional(tally.points);
}

double StudentMarks::known_points(const Column& column) const {
  return tally_of(*this, column, false).points;
}

double StudentMarks::max_points() const {
  double sum = 0;
  for (const CellMark& mark : cells) sum += mark.cell.max_points;
  for (const Adjustment& adjustment : adjustments) sum += adjustment.max_points;
  return sum;
}

bool StudentMarks::is_absent() const {
  return std::any_of(adjustments.begin(), adjustments.end(),
                     [](const Adjustment& one) { return one.kind == Adjustment::Kind::absent; });
}

bool StudentMarks::is_excused() const {
  return std::any_of(adjustments.begin(), adjustments.end(),
                     [](const Adjustment& one) { return one.kind == Adjustment::Kind::excused; });
}

bool StudentMarks::is_excused(const Column& column) const {
  return std::any_of(adjustments.begin(), adjustments.end(), [&](const Adjustment& one) {
    return one.kind == Adjustment::Kind::excused && one.is_of(column);
  });
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", ::gmtime_r(&now, &parts))};
}

double max_points_of(const Column& column) {
  double sum = std::accumulate(column.points.begin(), column.points.end(), 0.0);
  for (const HandPart& part : column.by_hand) sum += part.max_points;
  return sum;
}

double max_points_of(const Scheme& scheme) {
  double sum = 0;
  for (const SchemeCell& cell : scheme.cells) sum += cell.max_points;
  for (const Column& column : scheme.columns) {
    for (const HandPart& part : column.by_hand) sum += part.max_points;
  }
  return sum;
}

std::string mark_text(const std::optional<double>& points) {
  return points ? report::points_text(*points) : "";
}

}  // namespace workbook::classroom
