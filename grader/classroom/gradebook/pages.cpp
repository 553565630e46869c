#include "classroom/gradebook/pages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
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

std::string student_link(const std::string& id) {
  if (id.empty()) return "";
  return fmt::format(R"(<a href="students/{}.html">{}</a>)", url_escaped(id), html_escaped(id));
}

std::string mean_text(const std::vector<double>& points) {
  if (points.empty()) return "–";
  return mark_text(std::accumulate(points.begin(), points.end(), 0.0) / points.size());
}

std::string figures(const ClassResults& results) {
  std::vector<double> totals;
  for (const StudentMarks& marks : results.students) {
    if (const auto total = marks.total()) totals.push_back(*total);
  }
  std::sort(totals.begin(), totals.end());
  const std::size_t count = totals.size();
  double most = 0;
  for (const SchemeCell& cell : results.scheme.cells) most += cell.max_points;
  const auto figure = [](const auto& value, const std::string& label) {
    return fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", label, value);
  };
  return figure(results.students.size(), "students") +
         figure(mean_text(totals), "mean, of " + mark_text(most)) +
         figure(count == 0 ? "–" : mean_text({totals[(count - 1) / 2], totals[count / 2]}),
                "median") +
         figure(results.students.size() - count, "totals left blank");
}

std::string commonest_findings(const ClassResults& results, std::size_t cell) {
  std::map<std::string, int> students_with;
  for (const StudentMarks& marks : results.students) {
    for (const std::string& fault : marks.cells[cell].faults) ++students_with[fault];
  }
  std::vector<std::pair<std::string, int>> ranked(students_with.begin(), students_with.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  ranked.resize(std::min(ranked.size(), kCommonestShown));
  std::string items;
  for (const auto& [fault, count] : ranked) {
    items += fmt::format("<li><b>{}</b> <span>{}</span></li>", count, html_escaped(fault));
  }
  return items.empty() ? "" : "<ul class=\"faults\">" + items + "</ul>";
}

std::string cell_row(const ClassResults& results, std::size_t index) {
  std::array<std::size_t, kOutcomes.size()> counts{};
  std::vector<double> points;
  for (const StudentMarks& marks : results.students) {
    ++counts[outcome_of(marks.cells[index])];
    if (const auto earned = marks.cells[index].points()) points.push_back(*earned);
  }
  std::string bar, words;
  for (std::size_t outcome = 0; outcome < counts.size(); ++outcome) {
    if (counts[outcome] == 0) continue;
    const auto [style, name] = kOutcomes[outcome];
    bar += fmt::format(R"(<i class="{}" style="flex:{}"></i>)", style, counts[outcome]);
    words += fmt::format("{}{} {}", words.empty() ? "" : ", ", counts[outcome], name);
  }
  const SchemeCell& cell = results.scheme.cells[index];
  const double share = 100.0 * counts[kPassed] / std::max<std::size_t>(results.students.size(), 1);
  return fmt::format(
      R"(<tr><th scope="row">{}<small>{}</small></th><td class="number">{:.0f}%</td>)"
      R"(<td><div class="bar">{}</div><small>{}</small></td><td class="number">{}/{}</td>)"
      "<td>{}</td></tr>\n",
      html_escaped(cell.id), html_escaped(cell.title), share, bar, words, mean_text(points),
      mark_text(cell.max_points), commonest_findings(results, index));
}

std::string folded_table(std::string_view heading, std::size_t count, bool open,
                         const std::string& rows) {
  return fmt::format(
      "<details{}><summary>{} <b>{}</b></summary><table class=\"list\">\n{}</table></details>\n",
      open ? " open" : "", heading, count, rows);
}

std::string matter_lists(const ClassResults& results) {
  std::string lists;
  for (const Matter::Kind kind : results.matter_kinds()) {
    const std::vector<Matter> matters = results.matters_of(kind);
    std::string rows;
    for (const Matter& matter : matters) {
      rows +=
          fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", student_link(matter.student),
                      html_escaped(matter.cell), html_escaped(matter.detail));
    }
    const bool open = matters.front().leaves_blank() || matters.size() <= kLongestOpenList;
    lists += folded_table(heading_of(kind), matters.size(), open, rows);
  }
  return lists.empty() ? "<p>Nothing.</p>" : lists;
}

std::string change_list(const ClassResults& results) {
  if (results.changes.empty()) return "<p>No mark has changed.</p>";
  std::string rows;
  for (const Change& change : results.changes) {
    rows += fmt::format("<tr><td>{}</td><td>{}</td><td>{} → {}: {}<small>{}</small></td></tr>\n",
                        student_link(change.student), html_escaped(change.cell), change.before,
                        change.after, html_escaped(change.cause), html_escaped(change.time));
  }
  return folded_table("Marks that changed", results.changes.size(),
                      results.changes.size() <= kLongestOpenList, rows);
}

std::string student_row(const StudentMarks& marks) {
  const auto shown = [](const std::optional<double>& p) { return p ? mark_text(p) : "blank"; };
  std::string row = fmt::format(R"(<tr><th scope="row">{}</th><td><b>{}</b></td>)",
                                student_link(marks.student.id), shown(marks.total()));
  for (const CellMark& mark : marks.cells) {
    const auto [style, name] = kOutcomes[outcome_of(mark)];
    row += fmt::format(R"(<td class="{}" title="{}">{}{}</td>)", style, name, shown(mark.points()),
                       mark.overridden.given ? "*" : "");
  }
  return row + "</tr>\n";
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
  std::map<std::string, std::string> blanks{
      {"style", std::string(asset("classroom/assets/class.css"))},
      {"title", html_escaped(scheme.title + (one_assignment ? ": " + scheme.columns[0].name : ""))},
      {"conditions", html_escaped(conditions(results))},
      {"figures", figures(results)},
      {"matters", matter_lists(results)},
      {"changes", change_list(results)},
      {"students", ""}};
  for (const std::string& file : results.files) {
    blanks["files"] += fmt::format("<a href=\"{0}\">{0}</a>\n", file);
  }
  for (std::size_t i = 0; i < scheme.cells.size(); ++i) {
    blanks["cells"] += cell_row(results, i);
    blanks["cell_heads"] +=
        fmt::format(R"(<th scope="col">{}</th>)", html_escaped(scheme.cells[i].id));
  }
  for (const StudentMarks& marks : results.students) blanks["students"] += student_row(marks);
  return fill_template(asset("classroom/assets/class.html"), blanks);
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
  return report_page(title, report, answers.path());
}

}  // namespace workbook::classroom
