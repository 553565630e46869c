#include "classroom/gradebook/similarity.hpp"

#include <fmt/core.h>

#include "classroom/bundles/bundle.hpp"
#include "classroom/marking/examiner.hpp"
#include "classroom/marking/student_report.hpp"
#include "course/answer_files.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/csv.hpp"
#include "text/decode.hpp"

namespace workbook::classroom {
namespace {

/// The files of one answer, by their paths within it, in UTF-8: the tools read nothing else.
std::map<std::string, std::string> files_of_answer(StudentMarks marks, const CellMark& mark,
                                                   const ResultsFolder& folder) {
  marks.cells = {mark};
  const TemporaryFolder scratch;
  lay_out_answers(marks, folder, scratch.path());
  std::map<std::string, std::string> files;
  for (const std::filesystem::path& file : files_below(scratch.path())) {
    const std::string name = file.lexically_relative(scratch.path());
    files[name.starts_with("exercises/") ? name.substr(name.find('/') + 1) : name] =
        read_text(file);
  }
  return files;
}

}  // namespace

ExportSummary export_class(const ResultsFolder& folder, const Course& course,
                           const std::filesystem::path& out) {
  const std::optional<Manifest> manifest = folder.manifest();
  if (!manifest || !manifest->complete) {
    throw Error(fmt::format("{} holds no finished marking: name the --out folder of `mark`",
                            folder.root().string()));
  }
  Bundle bundle;
  std::map<std::string, std::size_t> answers;
  std::map<std::string, std::string> lists;
  for (const SchemeCell& cell : manifest->scheme.cells) {
    const std::filesystem::path stub = find_cell(course, cell.id).stub;
    std::map<std::string, std::filesystem::path> stubs = {{cell.id + ".cu", stub}};
    for (const std::filesystem::path& file : files_below(answer_folder(stub)))
      stubs[cell.id / file.lexically_relative(answer_folder(stub))] = file;
    lists[cell.id] = csv_line({"filename", "full_name", "id", "ignored"});
    for (const auto& [name, file] : stubs) {
      bundle.add(cell.id + "/base/" + name, read_text(file));
      lists[cell.id] += csv_line({"base/" + name, "stub", "stub", "true"});
    }
    answers[cell.id] = 0;
  }
  for (const std::string& id : manifest->students) {
    const std::vector<Revision> revisions = folder.revisions(id);
    if (revisions.empty()) throw Error(fmt::format("the marks of {} are lost: mark again", id));
    const StudentMarks& marks = revisions.back().marks;
    for (const CellMark& mark : marks.cells) {
      const bool untouched = mark.verdict == Verdict::not_started && mark.failure.empty();
      if (mark.answer.state != AnswerFile::State::found || untouched) continue;
      ++answers[mark.cell.id];
      for (const auto& [name, text] : files_of_answer(marks, mark, folder)) {
        const std::string path = fmt::format("submissions/{}/{}", id, name);
        bundle.add(mark.cell.id + "/" + path, text);
        lists[mark.cell.id] += csv_line({path, marks.student.name, id, "false"});
      }
    }
  }
  for (const auto& [cell, list] : lists) bundle.add(cell + "/info.csv", list);
  return {answers, bundle.write_to(out, ".export")};
}

}  // namespace workbook::classroom
