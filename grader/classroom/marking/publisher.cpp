#include "classroom/marking/publisher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/gradebook/pages.hpp"
#include "classroom/gradebook/tables.hpp"
#include "classroom/marking/student_report.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {

Publisher::Publisher(const ResultsFolder& folder, Manifest manifest, Overrides overrides,
                     std::optional<Worksheet> worksheet)
    : folder_(folder),
      manifest_(std::move(manifest)),
      overrides_(std::move(overrides)),
      worksheet_(std::move(worksheet)),
      results_{.scheme = manifest_.scheme, .shard = manifest_.shard} {
  manifest_.complete = false;
  folder_.store(manifest_);
  if (manifest_.shard.count == 1 && !exists(folder_.overrides_file())) {
    write_file(folder_.overrides_file(), kOverridesHeader);
  }
}

std::filesystem::path Publisher::report_file(const std::string& student,
                                             const char* extension) const {
  return folder_.root() / "students" / (student + extension);
}

void Publisher::revise(std::vector<Revision>& revisions, StudentMarks marks) {
  const std::string student = marks.student.id;
  for (const char* extension : {".json", ".html"}) {
    const std::filesystem::path current = report_file(student, extension);
    const std::filesystem::path kept =
        folder_.root() / "history" / student / fmt::format("{}{}", revisions.size(), extension);
    // If it is kept already, a run that was killed may since have replaced the current one.
    if (!revisions.empty() && exists(current) && !exists(kept))
      write_file(kept, read_file(current));
  }
  revisions.push_back({utc_now(), std::move(marks)});
  if (revisions.size() < 2) return;
  for (Change& change : changes_between(revisions.end()[-2], revisions.back())) {
    results_.new_changes.push_back(std::move(change));
  }
}

void Publisher::publish(StudentMarks marks) {
  const std::string student = marks.student.id;
  for (CellMark& mark : marks.cells) mark.overridden = overrides_[student][mark.cell.id];
  std::vector<Revision> revisions = folder_.revisions(student);
  if (revisions.empty() || revisions.back().marks != marks) revise(revisions, marks);

  const Report report = student_report(marks, folder_);
  update_file(report_file(student, ".html"), student_page(report, marks, folder_));
  update_file(report_file(student, ".json"), student_json(report, marks, revisions.size()));
  folder_.store(revisions);
  results_.students.push_back(std::move(marks));
}

void Publisher::withdraw(std::vector<Revision>& revisions) {
  const Student student = revisions.back().marks.student;
  revise(revisions, {.student = student});
  for (const char* extension : {".json", ".html"}) remove(report_file(student.id, extension));
  folder_.store(revisions);
}

void Publisher::write_class_files() {
  const std::filesystem::path& root = folder_.root();
  std::vector<AttentionItem>& attention = results_.attention;
  attention = attention_items(results_, manifest_.strays);
  if (worksheet_) {
    for (AttentionItem& item : worksheet_->mismatches(results_))
      attention.push_back(std::move(item));
  }
  std::stable_sort(attention.begin(), attention.end(),
                   [](const AttentionItem& a, const AttentionItem& b) { return a.kind < b.kind; });
  const auto offer = [&](const char* name, const std::optional<std::string>& content) {
    // One from an earlier marking would be uploaded with marks that are no longer true.
    if (!content) remove(root / name);
    if (!content) return;
    update_file(root / name, *content);
    results_.files.emplace_back(name);
  };
  offer("grades.csv", grades_table(results_));
  offer("canvas-import.csv", canvas_table(results_));
  offer("moodle-import.csv",
        worksheet_ ? std::optional(worksheet_->filled_in(results_)) : std::nullopt);
  offer("attention.csv", attention_table(results_));
  offer("changes.csv", changes_table(results_));
  update_file(root / "index.html", class_page(results_));
}

ClassResults Publisher::finish() {
  for (const std::string& student : folder_.students()) {
    std::vector<Revision> revisions = folder_.revisions(student);
    const bool present =
        std::binary_search(manifest_.students.begin(), manifest_.students.end(), student);
    if (!present && !revisions.empty() && !revisions.back().marks.cells.empty()) {
      withdraw(revisions);
    }
    for (std::size_t i = 1; i < revisions.size(); ++i) {
      for (Change& change : changes_between(revisions[i - 1], revisions[i])) {
        results_.changes.push_back(std::move(change));
      }
    }
  }
  std::stable_sort(results_.changes.begin(), results_.changes.end(),
                   [](const Change& a, const Change& b) { return a.time > b.time; });
  std::sort(
      results_.students.begin(), results_.students.end(),
      [](const StudentMarks& a, const StudentMarks& b) { return a.student.id < b.student.id; });
  write_class_files();
  manifest_.complete = true;
  folder_.store(manifest_);
  return std::move(results_);
}

}  // namespace workbook::classroom
