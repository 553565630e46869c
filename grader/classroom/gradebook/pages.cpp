#include "classroom/gradebook/pages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "classroom/marking/student_report.hpp"
#include "page/page.hpp"
#include "report/terminal/layout.hpp"
#include "storage/assets.hpp"
#include "storage/files.hpp"
#include "text/markup.hpp"
#include "text/template.hpp"

namespace workbook::classroom {
namespace {

constexpr std::size_t kCommonestShown = 4;
/// A longer list that leaves no mark blank starts folded.
constexpr std::size_t kLongestOpenList = 8;

enum Outcome { kPassed, kFailed, kNotCompiled, kNotStarted, kBlank };
/// For each, its class in the style sheet and its name.
constexpr std::array<std::pair<const char*, const char*>, 5> kOutcomes{
    {{"passed", "passed"},
     {"failed", "failed"},
     {"broken", "did not compile"},
     {"idle", "not started"},
     {"blank", "blank"}}};

Outcome outcome_of(const CellMark& mark) {
  if (!mark.points()) return kBlank;
  if (mark.overridden.given) return mark.points() == mark.cell.max_points ? kPassed : kFailed;
  if (mark.verdict == Verdict::pass) return kPassed;
  if (mark.verdict == Verdict::compile_error) return kNotCompiled;
  return mark.verdict == Verdict::not_started ? kNotStarted : kFailed;
}

nlohmann::json student_link(const std::string& id) {
  if (id.empty()) return nullptr;
  return {{"id", id}, {"url", url_escaped(id)}};
}

std::string mean_text(const std::vector<double>& points) {
  if (points.empty()) return "–";
  return mark_text(std::accumulate(points.begin(), points.end(), 0.0) / points.size());
}

nlohmann::json class_figures(const ClassResults& results) {
  std::vector<double> totals;
  for (const StudentMarks& marks : results.students) {
    if (const auto total = marks.total()) totals.push_back(*total);
  }
  std::sort(totals.begin(), totals.end());
  const std::size_t count = totals.size();
  return {
      {"student_count", results.students.size()},
      {"max_total", mark_text(max_points_of(results.scheme))},
      {"mean_total", mean_text(totals)},
      {"median_total", count == 0 ? "–" : mean_text({totals[(count - 1) / 2], totals[count / 2]})},
      {"blank_totals", results.blank_totals()}};
}

nlohmann::json commonest_findings(const ClassResults& results, std::size_t cell) {
  std::map<std::string, int> students_with;
  for (const StudentMarks& marks : results.students) {
    for (const std::string& fault : marks.cells[cell].faults) ++students_with[fault];
  }
  std::vector<std::pair<std::string, int>> ranked(students_with.begin(), students_with.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  ranked.resize(std::min(ranked.size(), kCommonestShown));
  nlohmann::json faults;
  for (const auto& [fault, count] : ranked) faults.push_back({{"fault", fault}, {"count", count}});
  return faults;
}

nlohmann::json cell_row(const ClassResults& results, std::size_t index) {
  std::array<std::size_t, kOutcomes.size()> counts{};
  std::vector<double> points;
  for (const StudentMarks& marks : results.students) {
    ++counts[outcome_of(marks.cells[index])];
    if (const auto earned = marks.cells[index].points()) points.push_back(*earned);
  }
  nlohmann::json outcomes;
  std::string words;
  for (std::size_t outcome = 0; outcome < counts.size(); ++outcome) {
    if (counts[outcome] == 0) continue;
    const auto [style, name] = kOutcomes[outcome];
    outcomes.push_back({{"class", style}, {"count", counts[outcome]}});
    words += fmt::format("{}{} {}", words.empty() ? "" : ", ", counts[outcome], name);
  }
  const SchemeCell& cell = results.scheme.cells[index];
  const double share = 100.0 * counts[kPassed] / std::max<std::size_t>(results.students.size(), 1);
  const nlohmann::json faults = commonest_findings(results, index);
  return {{"id", cell.id},
          {"title", cell.title},
          {"percent_passed", fmt::format("{:.0f}", share)},
          {"outcomes", outcomes},
          {"outcome_words", words},
          {"mean", mean_text(points)},
          {"max_points", mark_text(cell.max_points)},
          {"has_faults", !faults.empty()},
          {"faults", faults}};
}

nlohmann::json attention_list(const ClassResults& results, AttentionItem::Kind kind) {
  const std::vector<AttentionItem> items = results.attention_of(kind);
  nlohmann::json list{{"heading", heading_of(kind)},
                      {"count", items.size()},
                      {"open", items.front().leaves_blank() || items.size() <= kLongestOpenList}};
  for (const AttentionItem& item : items) {
    list["rows"].push_back(
        {{"student", student_link(item.student)}, {"cell", item.cell}, {"detail", item.detail}});
  }
  return list;
}

nlohmann::json change_list(const std::vector<Change>& changes) {
  if (changes.empty()) return nullptr;
  nlohmann::json list{{"count", changes.size()}, {"open", changes.size() <= kLongestOpenList}};
  for (const Change& change : changes) {
    list["rows"].push_back({{"student", student_link(change.student)},
                            {"cell", change.cell},
                            {"before", change.before},
                            {"after", change.after},
                            {"cause", change.cause},
                            {"time", change.time}});
  }
  return list;
}

nlohmann::json adjustment_lines(const StudentMarks& marks) {
  nlohmann::json lines = nlohmann::json::array();
  for (const Adjustment& adjustment : marks.adjustments) lines.push_back(adjustment.text());
  return lines;
}

nlohmann::json student_row(const StudentMarks& marks) {
  const auto shown = [](const std::optional<double>& p) { return p ? mark_text(p) : "blank"; };
  nlohmann::json row{{"student", student_link(marks.student.id)}, {"total", shown(marks.total())}};
  if (marks.is_excused()) row["total"] = "excused";
  row["adjustments"] = adjustment_lines(marks);
  for (const CellMark& mark : marks.cells) {
    const auto [style, name] = kOutcomes[outcome_of(mark)];
    row["marks"].push_back({{"class", style},
                            {"outcome", name},
                            {"points", shown(mark.points())},
                            {"overridden", mark.overridden.given}});
  }
  return row;
}

std::string conditions(const ClassResults& results) {
  const Scheme& scheme = results.scheme;
  std::string words =
      fmt::format("{}, nvcc {}, grader {}, {}", counted(scheme.cells.size(), "cell"),
                  scheme.compiler_version, scheme.grader_version,
                  scheme.seed.secret ? "a secret seed" : fmt::format("seed {}", scheme.seed.value));
  if (results.shard.count > 1) {
    words += fmt::format(", shard {} of {}", results.shard.index, results.shard.count);
  }
  return words;
}

}  // namespace

std::string class_page(const ClassResults& results) {
  const Scheme& scheme = results.scheme;
  const bool one_assignment = scheme.columns.size() == 1 && scheme.columns.front().is_assignment;
  nlohmann::json values = class_figures(results);
  values["style"] = asset("classroom/assets/class.css");
  values["title"] = scheme.title + (one_assignment ? ": " + scheme.columns[0].name : "");
  values["conditions"] = conditions(results);
  values["is_adjusted"] = std::any_of(results.students.begin(), results.students.end(),
                                      [](const auto& marks) { return !marks.adjustments.empty(); });
  values["files"] = results.files;
  values["changes"] = change_list(results.changes);
  for (const AttentionItem::Kind kind : results.attention_kinds()) {
    values["attention"].push_back(attention_list(results, kind));
  }
  for (std::size_t i = 0; i < scheme.cells.size(); ++i)
    values["cells"].push_back(cell_row(results, i));
  for (const StudentMarks& marks : results.students)
    values["students"].push_back(student_row(marks));
  return render_html(asset("classroom/assets/class.html"), values);
}

std::string report_page(const std::string& title, const Report& report,
                        const std::filesystem::path& source_root) {
  page::Page shown = page::page_for(title, report, source_root);
  for (const CellResult& cell : report.cells) {
    shown.sections.push_back(page::stored_section(cell, source_root));
  }
  return page::to_html(shown);
}

std::string student_page(const Report& report, const StudentMarks& marks,
                         const ResultsFolder& folder) {
  const TemporaryFolder answers;
  lay_out_answers(marks, folder, answers.path());
  std::string title = marks.student.id;
  if (const std::optional<double> total = marks.total()) {
    title += fmt::format(": {} of {} points", mark_text(total), mark_text(marks.max_points()));
  }
  std::string html = report_page(title, report, answers.path());
  if (marks.adjustments.empty()) return html;
  // Outside <main>, which the page's script draws anew for each cell.
  return html.insert(html.find("<main"), render_html(asset("classroom/assets/adjustments.html"),
                                                     {{"total", total_line(marks)},
                                                      {"lines", adjustment_lines(marks)}}));
}

}  // namespace workbook::classroom
