#include "classroom/marking/marks.hpp"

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

}  // namespace

void CellMark::summarise(const CellResult& result) {
  verdict = result.verdict;
  graded_points = report::rounded_points(result.points);
  std::set<std::string> seen;
  const auto note = [&](const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      if (finding.severity != Severity::error) continue;
      if (finding.kind == FindingKind::unsupported && unsupported.empty()) {
        unsupported = finding.message;
      }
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
  if (result_key.empty() || !unsupported.empty()) return std::nullopt;
  return graded_points;
}

std::optional<double> StudentMarks::total() const {
  Column all;
  for (const CellMark& mark : cells) all.points.push_back(mark.cell.max_points);
  return total(all);
}

std::optional<double> StudentMarks::total(const Column& column) const {
  double sum = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (column.points.at(i) == 0 || cells[i].cell.max_points == 0) continue;
    const std::optional<double> points = cells[i].points();
    if (!points) return std::nullopt;
    sum += report::rounded_points(*points * (column.points[i] / cells[i].cell.max_points));
  }
  return report::rounded_points(sum);
}

double StudentMarks::max_points() const {
  double sum = 0;
  for (const CellMark& mark : cells) sum += mark.cell.max_points;
  return sum;
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", ::gmtime_r(&now, &parts))};
}

double max_points_of(const Column& column) {
  return std::accumulate(column.points.begin(), column.points.end(), 0.0);
}

std::string mark_text(const std::optional<double>& points) {
  return points ? report::points_text(*points) : "";
}

}  // namespace workbook::classroom
