#include "classroom/platforms/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/json.hpp"
#include "report/points.hpp"
#include "report/terminal/printer.hpp"
#include "storage/environment.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

using Json = nlohmann::ordered_json;

/// For all cells together. PrairieLearn takes 1 MB, and JSON's escapes can double the text.
constexpr std::size_t kResultsTextBytes = 400 << 10;

std::string cell_text(const Graded& graded, const CellResult& cell) {
  const std::string text = TerminalPrinter{.source_root = graded.source_root}.cell(cell);
  return std::string(utf8_prefix(text, kResultsTextBytes / graded.report.cells.size()));
}

std::vector<std::string> blank_cells(const Graded& graded) {
  std::vector<std::string> ids;
  for (const CellMark& mark : graded.marks.cells) {
    if (!mark.points() && (!mark.waits_for_gpu || !mark.unsupported.empty()))
      ids.push_back(mark.cell.id);
  }
  return ids;
}

std::string overall_text(const Graded& graded) {
  std::string text(trim(TerminalPrinter{}.totals(graded.report)));
  if (const std::vector<std::string> blank = blank_cells(graded); !blank.empty()) {
    text += fmt::format("\nNot judged, so please tell your instructor: {}.", join(blank, ", "));
  }
  return text + fmt::format("\nGraded with nvcc {} and grader {}.", graded.marks.compiler_version,
                            graded.marks.grader_version);
}

double points_earned(const Graded& graded) {
  double sum = 0;
  for (const CellResult& cell : graded.report.cells) sum += cell.points;
  return report::rounded_points(sum);
}

Json gradescope_test(const Graded& graded, const CellResult& cell, std::size_t number) {
  return {
      {"name", cell.id},
      {"number", std::to_string(number)},
      {"score", cell.points},
      {"max_score", cell.max_points},
      {"status", cell.verdict == Verdict::pass ? "passed" : "failed"},
      {"output", cell_text(graded, cell)},
      {"output_format", "text"},
      {"visibility", "visible"},
      {"extra_data",
       {{"source_hash", cell.provenance.source_hash}, {"spec_hash", cell.provenance.spec_hash}}}};
}

/// A cell with hidden cases is two tests: its public cases, for no points, and all of it, held.
/// Nothing else depends on a hidden case, so there is no total and no time: Gradescope adds up.
std::string gradescope_results_held(const Graded& graded, const Report& shown) {
  Json tests = Json::array();
  for (std::size_t i = 0; i < shown.cells.size(); ++i) {
    const CellResult &cell = graded.report.cells[i], &part = shown.cells[i];
    Json whole = gradescope_test(graded, cell, i + 1);
    whole["extra_data"]["not_judged"] = !graded.marks.cells[i].points();
    if (cell.has_hidden_cases) {
      Json test = gradescope_test(graded, part, i + 1);
      test.update(
          {{"name", cell.id + " (public cases)"},
           {"number", fmt::format("{}.1", i + 1)},
           {"score", 0},
           {"max_score", 0},
           {"output",
            fmt::format(
                "Public cases: {}. The points come after the deadline.\n{}", name_of(part.verdict),
                utf8_prefix(TerminalPrinter{.source_root = graded.source_root}.details(part, ""),
                            kResultsTextBytes / shown.cells.size()))}});
      tests.push_back(test);
      whole.update({{"number", fmt::format("{}.2", i + 1)}, {"visibility", "after_due_date"}});
    }
    tests.push_back(whole);
  }
  return report::dump(
      {{"output",
        "The results of hidden cases, and your total, are shown after the deadline.\nIf an answer "
        "could not be judged, please tell your instructor."},
       {"output_format", "text"},
       {"visibility", "visible"},
       {"stdout_visibility", "hidden"},
       {"tests", tests}});
}

}  // namespace

std::string gradescope_results(const Graded& graded) {
  if (graded.public_report) return gradescope_results_held(graded, *graded.public_report);
  Json tests = Json::array();
  for (const CellResult& cell : graded.report.cells) {
    tests.push_back(gradescope_test(graded, cell, tests.size() + 1));
  }
  return report::dump({{"score", points_earned(graded)},
                       {"execution_time", std::lround(graded.seconds)},
                       {"output", overall_text(graded)},
                       {"output_format", "text"},
                       {"visibility", "visible"},
                       {"stdout_visibility", "hidden"},
                       {"extra_data", {{"not_judged", blank_cells(graded)}}},
                       {"tests", tests}});
}

std::string prairielearn_results(const Graded& graded) {
  Json tests = Json::array();
  bool anything_ran = false;
  for (const CellResult& cell : graded.report.cells) {
    anything_ran = anything_ran || cell.verdict == Verdict::pass || cell.verdict == Verdict::fail;
    tests.push_back({{"name", cell.id},
                     {"description", cell.title},
                     {"points", cell.points},
                     {"max_points", cell.max_points},
                     {"message", name_of(cell.verdict)},
                     {"output", cell_text(graded, cell)}});
  }
  const double most = graded.marks.max_points();
  const bool judged = blank_cells(graded).empty();
  Json results{{"gradable", judged && anything_ran},
               {"score", most > 0 ? std::min(points_earned(graded) / most, 1.0) : 0},
               {"message", overall_text(graded)},
               {"tests", tests}};
  // Fixed words only: PrairieLearn shows these as HTML.
  if (!judged) results["format_errors"] = {"The grader could not judge every answer."};
  if (judged && !anything_ran) results["format_errors"] = {"No answer is started and compiles."};
  return report::dump(results);
}

std::string classroom50_results(const Graded& graded) {
  Json tests = Json::array();
  long score = 0, most = 0;
  for (const CellResult& cell : graded.report.cells) {
    const bool passed = cell.verdict == Verdict::pass;
    const long worth = std::lround(std::ceil(cell.max_points));
    const long earned = passed ? worth : std::lround(std::floor(cell.points));
    score += earned;
    most += worth;
    tests.push_back({{"test-name", cell.id},
                     {"passed", passed},
                     {"score", earned},
                     {"max-score", worth},
                     {"verdict", name_of(cell.verdict)}});
  }
  const std::string commit = environment_value("COMMIT_URL");
  return report::dump({{"schema", "classroom50/result/v1"},
                       {"classroom", environment_value("CLASSROOM")},
                       {"assignment", environment_value("ASSIGNMENT")},
                       {"submission", environment_value("SUBMISSION_TAG")},
                       {"commit", commit},
                       {"release", environment_value("RELEASE_URL")},
                       {"review", environment_value("REVIEW_URL", commit)},
                       {"datetime", utc_now()},
                       {"score", score},
                       {"max-score", most},
                       {"tests", tests}});
}

}  // namespace workbook::classroom
