#include "classroom/marking/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "backends/backends.hpp"
#include "classroom/marking/examiner.hpp"
#include "grading/grade.hpp"
#include "report/json.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "text/decode.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

/// A stored report, with the grader's own points in place of any override.
struct StoredReport {
  Report report;
  std::string student;  ///< Empty unless it is from `mark`.
  std::size_t revision = 0;
};

StoredReport read_stored_report(const fs::path& file) {
  const std::string text = read_text(file);
  StoredReport stored{report::report_from_json(text, file.string())};
  try {
    const auto json = nlohmann::ordered_json::parse(text);
    stored.student = json.value("student", "");
    stored.revision = json.value("revision", std::size_t{0});
    for (std::size_t i = 0; i < stored.report.cells.size(); ++i) {
      double& points = stored.report.cells[i].points;
      points = json.at("cells").at(i).value("graded_points", points);
    }
  } catch (const nlohmann::json::exception& error) {
    throw Error(fmt::format("{} is not a result of this grader: {}", file.string(), error.what()));
  }
  return stored;
}

/// Nothing once the report has left its marking's folder.
std::optional<StudentMarks> recorded_marks(const StoredReport& stored,
                                           const ReplayRequest& request) {
  const auto marking = marking_around(request.result);
  if (!marking) return std::nullopt;
  std::vector<Revision> revisions = ResultsFolder(*marking).revisions(stored.student);
  if (stored.revision < 1 || stored.revision > revisions.size()) return std::nullopt;
  return std::move(revisions[stored.revision - 1].marks);
}

std::uint64_t seed_for(const StoredReport& stored, const ReplayRequest& request) {
  if (!stored.report.seed_is_secret) return stored.report.seed;
  if (request.seed_file) return read_secret_seed(*request.seed_file).value;
  if (const auto marks = recorded_marks(stored, request)) return marks->seed.value;
  throw Error(
      "this result has a secret seed: replay it in its marking's folder, or give --seed-file");
}

/// Returns the answer's first file, with its headers and further files around it.
fs::path source_for(const CellResult& cell, const StoredReport& stored, const Course& course,
                    const ReplayRequest& request, const fs::path& source_root) {
  const std::string& hash = cell.provenance.source_hash;
  const auto marking = request.source ? std::nullopt : marking_around(request.result);
  const StudentMarks marks = recorded_marks(stored, request).value_or(StudentMarks{});
  for (const CellMark& mark : marks.cells) {
    if (!marking || mark.cell.id != cell.id || mark.answer.source_hash != hash) continue;
    lay_out(mark.answer, cell.id, ResultsFolder(*marking).sources(), source_root);
    return source_root / answer_name(cell.id);
  }
  std::vector<fs::path> places{cell.file, course.root / cell.file};
  if (request.source) places = {*request.source};
  for (const fs::path& place : places) {
    if (!is_regular_file(place) || sha256(read_file(place)) != hash) continue;
    write_file(source_root / answer_name(cell.id), read_file(place));  // For the printers.
    return place;
  }
  throw Error(fmt::format(
      "the source that was graded as {} is not here: replay the result in its marking's folder, or "
      "give the file, unchanged, with `check {} --file`",
      cell.id, cell.id));
}

/// Nothing is timed again.
void keep_times(const CellResult& then, CellResult& now) {
  for (std::size_t i = 0; i < std::min(then.parts.size(), now.parts.size()); ++i) {
    Part& part = now.parts[i];
    if (part.points || then.parts[i].kind != Part::Kind::time) continue;
    part = then.parts[i];
    now.points += part.points.value_or(0);
    if (part.points == 0 && part.max_points > 0) now.verdict = Verdict::fail;
  }
}

std::vector<CellResult> cells_to_replay(const Report& report, const Course& course,
                                        const ReplayRequest& request) {
  std::vector<std::string> ids;
  for (const std::string& typed : request.cells) ids.push_back(find_cell(course, typed).id);
  std::vector<CellResult> cells = report.cells;
  std::erase_if(cells, [&](const CellResult& cell) {
    const bool chosen = ids.empty() || std::count(ids.begin(), ids.end(), cell.id) > 0;
    return !chosen || cell.provenance.source_hash.empty();
  });
  if (cells.empty())
    throw Error(fmt::format("{} has no such graded file", request.result.string()));
  return cells;
}

/// The verdict, the points, and each simulated case's verdict and errors, as a student saw them.
std::vector<std::string> outcome_lines(CellResult cell) {
  conceal_hidden(cell);
  std::vector<std::string> lines{fmt::format("{}, {}/{}", name_of(cell.verdict),
                                             mark_text(cell.points), mark_text(cell.max_points))};
  for (const CaseResult& one : cell.cases) {
    if (one.device != DeviceKind::sim) continue;
    std::string line = fmt::format("case \"{}\" {}", one.name, name_of(one.verdict));
    for (const Finding& finding : one.findings) {
      if (finding.severity == Severity::error) line += fmt::format(", {}", name_of(finding.kind));
    }
    lines.push_back(line);
  }
  return lines;
}

void compare(const CellResult& then, const CellResult& now, Replay& replayed) {
  const auto note = [&](bool differs, const std::string& words) {
    std::vector<std::string>& all = replayed.circumstances;
    if (differs && std::count(all.begin(), all.end(), words) == 0) all.push_back(words);
  };
  const Provenance &was = then.provenance, &is = now.provenance;
  note(was.spec_hash != is.spec_hash, then.id + " has changed since");
  note(was.compiler_version != is.compiler_version,
       fmt::format("nvcc was {} and is {}", was.compiler_version, is.compiler_version));
  note(was.grader_version != is.grader_version,
       fmt::format("the grader was {} and is {}", was.grader_version, is.grader_version));

  const std::vector<std::string> before = outcome_lines(then), after = outcome_lines(now);
  const auto [old_line, new_line] =
      std::mismatch(before.begin(), before.end(), after.begin(), after.end());
  if (old_line == before.end() && new_line == after.end()) return;
  replayed.differences.push_back(fmt::format("{}: was {}; is {}", then.id,
                                             old_line == before.end() ? "absent" : *old_line,
                                             new_line == after.end() ? "absent" : *new_line));
}

}  // namespace

std::optional<fs::path> marking_around(const fs::path& result) {
  const fs::path above = fs::weakly_canonical(fs::absolute(result)).parent_path().parent_path();
  for (const fs::path& folder : {above, above.parent_path()}) {  // students/ and history/<student>/
    if (ResultsFolder(folder).manifest()) return folder;
  }
  return std::nullopt;
}

Replay replay(const Course& course, const Toolkit& toolkit, const ReplayRequest& request,
              const fs::path& source_root) {
  const StoredReport stored = read_stored_report(request.result);
  const std::uint64_t seed = seed_for(stored, request);
  Replay replayed{
      .report = {.seed = stored.report.seed, .seed_is_secret = stored.report.seed_is_secret}};
  for (const CellResult& then : cells_to_replay(stored.report, course, request)) {
    CellRef ref = find_cell(course, then.id);
    ref.points = then.max_points;
    const std::string name = answer_name(ref.id);
    GradeOptions options{.file = source_for(then, stored, course, request, source_root),
                         .shown_as = name,
                         .root = source_root,
                         .backends = make_backends(Devices::sim),
                         .seed = seed,
                         .sandboxed = request.sandboxed};
    const Cell cell = load_cell(ref);
    options.hidden_cases =
        !stored.student.empty() || std::any_of(then.cases.begin(), then.cases.end(),
                                               [](const CaseResult& one) { return one.hidden; });
    if (then.cases.size() == 1 && stored.student.empty()) options.only_case = then.cases[0].name;
    replayed.report.cells.push_back(grade_cell(toolkit, cell, options));
    keep_times(then, replayed.report.cells.back());
    compare(then, replayed.report.cells.back(), replayed);
  }
  return replayed;
}

}  // namespace workbook::classroom
