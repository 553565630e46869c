#include "classroom/marking/publisher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "classroom/gradebook/pages.hpp"
#include "classroom/gradebook/tables.hpp"
#include "classroom/marking/final_marks.hpp"
#include "classroom/marking/student_report.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {

ClassInputs::ClassInputs(const GradebookRequest& request, const Download& download,
                         const Scheme& scheme, const std::vector<const ResultsFolder*>& folders)
    : gradebook(request, download, scheme) {
  for (const ResultsFolder* folder : folders) {
    read_overrides(folder->overrides_file(), gradebook.students(), scheme, overrides);
    read_adjustments(folder->adjustments_file(), gradebook.students(), scheme, circumstances);
  }
  gradebook.add_circumstances(scheme, circumstances);
}

Publisher::Publisher(const ResultsFolder& folder, Manifest manifest, ClassInputs inputs)
    : folder_(folder),
      manifest_(std::move(manifest)),
      inputs_(std::move(inputs)),
      results_{.scheme = manifest_.scheme, .shard = manifest_.shard} {
  for (const Student& absent : inputs_.gradebook.absent()) manifest_.students.push_back(absent.id);
  std::sort(manifest_.students.begin(), manifest_.students.end());
  manifest_.complete = false;
  folder_.store(manifest_);
  for (const auto& [file, header] : {std::pair{folder_.overrides_file(), kOverridesHeader},
                                     {folder_.adjustments_file(), kAdjustmentsHeader}}) {
    if (manifest_.shard.count == 1 && !exists(file)) write_file(file, header);
  }
}

void Publisher::revise(std::vector<Revision>& revisions, StudentMarks marks) {
  const std::string student = marks.student.id;
  for (const char* extension : {".json", ".html"}) {
    const std::filesystem::path current = folder_.report_file(student, extension);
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
  for (CellMark& mark : marks.cells)
    mark.overridden = inputs_.overrides.points[student][mark.cell.id];
  attention_by_student_[student] =
      adjust_marks(marks, manifest_.scheme, inputs_.gradebook.arrival_of(student),
                   inputs_.circumstances[student]);
  std::vector<Revision> revisions = folder_.revisions(student);
  if (revisions.empty() || revisions.back().marks != marks) revise(revisions, marks);

  const Report report = student_report(marks, folder_);
  update_file(folder_.report_file(student, ".html"), student_page(report, marks, folder_));
  update_file(folder_.report_file(student, ".json"), student_json(report, marks, revisions.size()));
  folder_.store(revisions);
  results_.students.push_back(std::move(marks));
}

void Publisher::publish_absent(const Student& student) {
  const Scheme& scheme = manifest_.scheme;
  StudentMarks marks{student, {}, scheme.seed, scheme.compiler_version, scheme.grader_version};
  for (const SchemeCell& cell : scheme.cells) marks.cells.push_back({.cell = cell});
  publish(std::move(marks));
}

void Publisher::withdraw(std::vector<Revision>& revisions) {
  const Student student = revisions.back().marks.student;
  revise(revisions, {.student = student});
  for (const char* extension : {".json", ".html"})
    remove(folder_.report_file(student.id, extension));
  folder_.store(revisions);
}

void Publisher::write_class_files() {
  const std::filesystem::path& root = folder_.root();
  std::vector<AttentionItem>& attention = results_.attention;
  attention = attention_items(results_, manifest_.strays);
  for (const auto& [student, items] : attention_by_student_) {
    attention.insert(attention.end(), items.begin(), items.end());
  }
  for (AttentionItem& item : inputs_.gradebook.mismatches(results_)) {
    attention.push_back(std::move(item));
  }
  std::stable_sort(attention.begin(), attention.end(),
                   [](const AttentionItem& a, const AttentionItem& b) { return a.kind < b.kind; });
  const auto offer = [&](const std::string& name, const std::string& content) {
    update_file(root / name, content);
    results_.files.push_back(name);
  };
  offer("grades.csv", grades_table(results_));
  for (const auto& [name, content] : inputs_.gradebook.uploads(results_, folder_)) {
    offer(name, content);
  }
  // One from an earlier marking would be uploaded with marks that are no longer true.
  for (const auto& entry : std::filesystem::directory_iterator(root)) {
    const std::string name = entry.path().filename();
    const bool is_current = std::count(results_.files.begin(), results_.files.end(), name) > 0;
    if (is_upload_name(name) && !is_current) remove(entry.path());
  }
  offer("attention.csv", attention_table(results_));
  offer("changes.csv", changes_table(results_));
  results_.advice = inputs_.gradebook.advice(results_);
  update_file(root / "index.html", class_page(results_));
}

ClassResults Publisher::finish() {
  for (const Student& student : inputs_.gradebook.absent()) publish_absent(student);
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
