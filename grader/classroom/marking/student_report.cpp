#include "classroom/marking/student_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "classroom/marking/examiner.hpp"
#include "report/json.hpp"
#include "report/points.hpp"
#include "report/terminal/printer.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

std::string notice_for(const CellMark& mark) {
  if (mark.overridden.given) {
    const std::string& reason = mark.overridden.reason;
    return fmt::format("The instructor set this mark to {}{}", mark_text(mark.points()),
                       reason.empty() ? "." : ": " + reason);
  }
  const std::string taken = mark.answer.misnamed.empty() ? "" : mark.answer.misnamed + " ";
  if (mark.points()) return std::string(trim(taken + mark.answer.problem));
  if (mark.waits_for_gpu && mark.unsupported.empty())
    return taken + "The points for time are still to come: they are measured on a GPU.";
  // The failure's own words may tell of hidden cases or the instructor's files.
  const std::string cause =
      mark.answer.problem.empty() ? "The grader could not judge this answer." : mark.answer.problem;
  return taken + cause + " The mark is left for the instructor to decide.";
}

CellResult graded_or_bare(const CellMark& mark, const ResultsFolder& folder) {
  if (mark.result_key.empty()) {
    CellResult bare{
        .id = mark.cell.id, .title = mark.cell.title, .file = answer_name(mark.cell.id)};
    bare.verdict = mark.failure.empty() ? Verdict::not_started : Verdict::unsupported;
    bare.max_points = mark.cell.max_points;
    bare.has_hidden_cases = mark.cell.has_hidden_cases;
    bare.provenance = {.source_hash = mark.answer.source_hash, .spec_hash = mark.cell.spec_hash};
    return bare;
  }
  std::optional<CellResult> result = folder.result(mark.result_key);
  if (!result) {
    throw Error(fmt::format("a result has gone from {}: mark again", folder.root().string()));
  }
  return std::move(*result);
}

}  // namespace

Report student_report(const StudentMarks& marks, const ResultsFolder& folder) {
  Report report{.seed = marks.seed.secret ? 0 : marks.seed.value,
                .seed_is_secret = marks.seed.secret};
  for (const CellMark& mark : marks.cells) {
    CellResult& cell = report.cells.emplace_back(graded_or_bare(mark, folder));
    cell.points = mark.points().value_or(mark.unsupported.empty() ? mark.graded_points : 0);
    cell.notice = notice_for(mark);
    cell.provenance.compiler_version = marks.compiler_version;
    cell.provenance.grader_version = marks.grader_version;
  }
  conceal_hidden(report);
  return report;
}

std::string student_json(const Report& report, const StudentMarks& marks, std::size_t revision) {
  const auto number = [](const std::optional<double>& points) {
    return points ? nlohmann::ordered_json(*points) : nlohmann::ordered_json();
  };
  nlohmann::ordered_json json = report::json_of(report);
  report::make_room(json, 4);
  json["student"] = marks.student.id;
  json["revision"] = revision;
  json["total"] = number(marks.total());
  json["adjustments"] = nlohmann::ordered_json::array();
  for (const Adjustment& one : marks.adjustments) {
    json["adjustments"].push_back(
        {{"what", one.name},
         {"assignment", one.assignment},
         {"points", number(one.blank ? std::nullopt : std::optional(one.points))},
         {"max_points", one.max_points},
         {"reason", one.reason}});
  }
  for (std::size_t i = 0; i < marks.cells.size(); ++i) {
    const CellMark& mark = marks.cells[i];
    nlohmann::ordered_json& cell = json["cells"][i];
    report::make_room(cell, 3);
    cell["submitted_as"] = mark.answer.file;
    cell["graded_points"] = mark.graded_points;
    cell["mark"] = number(mark.points());
  }
  return report::dump(json);
}

std::string total_line(const StudentMarks& marks) {
  if (!marks.total()) return marks.is_excused() ? "Total: none" : "Total: not decided yet";
  return fmt::format("Total: {} of {} points", mark_text(marks.total()),
                     mark_text(marks.max_points()));
}

std::string student_text(const StudentMarks& marks, const ResultsFolder& folder) {
  const TemporaryFolder answers;
  lay_out_answers(marks, folder, answers.path());
  std::string text = fmt::format("Feedback for {}\n{}\n", marks.student.id, total_line(marks));
  for (const Adjustment& one : marks.adjustments) text += "  " + terminal_safe(one.text()) + "\n";
  const TerminalPrinter printer{.source_root = answers.path()};
  for (const CellResult& cell : student_report(marks, folder).cells) {
    text += "\n" + printer.cell(cell);
  }
  return text;
}

void lay_out_answers(const StudentMarks& marks, const ResultsFolder& folder,
                     const std::filesystem::path& root) {
  for (const CellMark& mark : marks.cells) {
    if (mark.answer.state != AnswerFile::State::found) continue;
    try {
      lay_out(mark.answer, mark.cell.id, folder.sources(), root);
    } catch (const Error&) {
      // Its grading has failed for the same cause, and says so.
      if (mark.failure.empty()) throw;
    }
  }
}

}  // namespace workbook::classroom
