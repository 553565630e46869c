#include "classroom/gradebook/feedback.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/gradebook/roster.hpp"
#include "classroom/marking/student_report.hpp"
#include "classroom/submissions/archive.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

/// Moodle takes what follows the first underscore for the participant's number, and passes over a
/// name that starts with a dot or a tilde.
std::string moodle_feedback_name(const Student& participant) {
  std::string name = replace_all(id_from_table(participant.name), "_", " ");
  name.erase(0, name.find_first_not_of("~ "));
  return fmt::format("{}_{}_assignsubmission_file_feedback.html", utf8_prefix(name, 100),
                     participant.platform_id);
}

/// Canvas finds the student by the number of an attachment, and shows the feedback under that
/// attachment's name. So the best is one that opens as text, and the next best a zip.
std::optional<std::string> attachment_for_feedback(const std::vector<std::string>& names) {
  for (const char* suffix : {".cu", ".txt", ".cuh", ".h", ".zip", ""}) {
    for (const std::string& name : names) {
      if (lower_case(name).ends_with(suffix)) return valid_utf8(name);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> moodle_feedback(const ClassResults& results, const ResultsFolder& folder,
                                           const std::optional<Worksheet>& worksheet) {
  std::vector<PackedFile> files;
  for (const StudentMarks& marks : results.students) {
    const Student& student = marks.student;
    if (!worksheet && student.origin != Student::Origin::moodle) continue;
    for (const Student& each :
         worksheet ? worksheet->participants_of(student) : std::vector{student}) {
      files.push_back(
          {moodle_feedback_name(each), read_file(folder.report_file(student.id, ".html"))});
    }
  }
  if (files.empty()) return std::nullopt;
  return zip_of(files);
}

std::optional<std::string> canvas_feedback(
    const ClassResults& results, const ResultsFolder& folder,
    const std::map<std::string, std::vector<std::string>>& names) {
  std::vector<PackedFile> files;
  for (const StudentMarks& marks : results.students) {
    const Student& student = marks.student;
    const bool from_canvas = student.origin == Student::Origin::canvas ||
                             student.origin == Student::Origin::anonymous_canvas;
    if (!from_canvas || !names.contains(student.id)) continue;
    std::optional<std::string> name = attachment_for_feedback(names.at(student.id));
    if (!name) continue;
    std::string content = student_text(marks, folder);
    if (lower_case(*name).ends_with(".zip")) {
      content = zip_of({{"feedback.txt", content},
                        {"feedback.html", read_file(folder.report_file(student.id, ".html"))}});
    }
    // Canvas would take it for a submitted link, and pass over it.
    if (split(*name, '_').back().starts_with("link")) *name += "_feedback";
    files.push_back({*name, content});
  }
  if (files.empty()) return std::nullopt;
  return zip_of(files);
}

}  // namespace workbook::classroom
