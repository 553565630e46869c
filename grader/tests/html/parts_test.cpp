// The parts of a mark, in each format.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "page/page.hpp"
#include "report/github.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "report/terminal/printer.hpp"
#include "tests/student/tiny_course.hpp"

namespace workbook::testing {
namespace {

Report waiting_for_a_gpu() {
  return {.cells = {{.id = "scan",
                     .verdict = Verdict::pass,
                     .points = 7,
                     .max_points = 10,
                     .cases = {{.name = "small"}},
                     .parts = {{Part::Kind::entry, "scan", 7, 7},
                               {Part::Kind::time, "<fast>", std::nullopt, 3, "needs a GPU"}}}}};
}

Report with_a_costly_rule() {
  const Finding aside{.kind = FindingKind::race, .severity = Severity::note, .message = "harmless"};
  const Finding broken{.kind = FindingKind::rule,
                       .severity = Severity::note,
                       .where = {"scan.cu", 3},
                       .message = "too many reads",
                       .advice = "Use a tile."};
  return {.cells = {{.id = "scan",
                     .verdict = Verdict::fail,
                     .points = 8,
                     .max_points = 10,
                     .cases = {{.name = "small"}, {.name = "large", .findings = {aside, broken}}},
                     .reported_case = 1,
                     .parts = {{Part::Kind::rule, "tiling", 0, 2}}}}};
}

TEST_CASE("a part that waits is shown on a pass, and fails nothing") {
  const Report report = waiting_for_a_gpu();
  CHECK(TerminalPrinter{}.report(report) ==
        "scan  PASS  7/10\n\n"
        "  Part    Points               Why\n"
        "  ------  -------------------  -----------\n"
        "  scan    7/7\n"
        "  <fast>  ?/3, not judged yet  needs a GPU\n\n"
        "1 of 1 cell passed, 7/10 points, and 3 not judged yet\n");
  CHECK_HOLDS(report::markdown_summary(report, {}), "?/3, not judged yet  needs a GPU");
  CHECK_HOLDS(report::to_junit(report), "failures=\"0\"");
  CHECK(exit_code(report) == 0);
  const std::string html = page::to_html({.sections = {page::stored_section(report.cells[0], {})}});
  CHECK_HOLDS(html, R"("name":"\u003cfast>","score":"?/3, not judged yet")");
}

TEST_CASE("parts are read back, and a report may have none") {
  nlohmann::ordered_json json = report::json_of(waiting_for_a_gpu().cells[0]);
  CHECK(json["parts"][1].dump() ==
        R"({"kind":"time","name":"<fast>","points":null,"max_points":3,"detail":"needs a GPU"})");
  CHECK(report::json_of(report::cell_from_json(json)) == json);
  json.erase("parts");
  CHECK(report::cell_from_json(json).parts.empty());
}

TEST_CASE("a rule that costs points is told, though every case passes") {
  Report report = with_a_costly_rule();
  const std::string text = TerminalPrinter{}.report(report);
  for (const char* part :
       {"FAIL  8/10", "tiling  0/2", "\"large\"", "too many reads", "Use a tile."})
    CHECK_HOLDS(text, part);
  CHECK_HOLDS(report::to_junit(report), R"(<failure type="rule" message="too many reads">)");
  CHECK_HOLDS(report::github_annotations(report), "line=3,title=scan%3A rule::too many reads");
  CHECK(exit_code(report) == 1);

  CaseResult& large = report.cells[0].cases[1];
  large.verdict = Verdict::fail;
  large.findings.push_back({.kind = FindingKind::wrong_output, .message = "out[0] is 1"});
  CHECK_HOLDS(TerminalPrinter{}.report(report), "too many reads");
}

}  // namespace
}  // namespace workbook::testing
