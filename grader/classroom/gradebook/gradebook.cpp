#include "classroom/gradebook/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/gradebook/feedback.hpp"
#include "storage/error.hpp"

namespace workbook::classroom {
namespace {

bool any_student_from(const std::vector<Student>& students, Student::Origin origin) {
  return std::any_of(students.begin(), students.end(),
                     [&](const Student& student) { return student.origin == origin; });
}

}  // namespace

Gradebook::Gradebook(const GradebookRequest& request, const Download& download,
                     const Scheme& scheme)
    : present_(download.submissions.size()), download_names_(download.names) {
  for (const auto& [student, answers, files] : download.submissions) {
    students_.push_back(student);
    arrivals_[student.id] =
        download.added.contains(student.id) ? Arrival::added : Arrival::in_download;
  }
  const Arrival absent = request.absent_is_blank ? Arrival::absent_blank : Arrival::absent;
  if (request.worksheet) {
    worksheet_.emplace(*request.worksheet, students_, scheme);
    for (const Student& student : worksheet_->absent(students_)) {
      add_absent(student, worksheet_->has_submission(student) ? Arrival::not_downloaded : absent);
    }
  }
  if (request.canvas_export) {
    canvas_.emplace(*request.canvas_export, request.canvas_column, students_, scheme);
    for (const Student& student : canvas_->absent(students_)) add_absent(student, absent);
  } else if (!request.canvas_column.empty()) {
    throw Error("--canvas-column names a column of --canvas-export, which is not given");
  }
  if (request.roster) {
    roster_ = read_roster(*request.roster);
    const std::vector<std::size_t> places = roster_->absent(students_);
    if (places.size() == roster_->students().size()) {
      throw Error(fmt::format("{} has none of these students: it should name them as in \"{}\"",
                              request.roster->string(), students_.front().id));
    }
    for (const std::size_t place : places) add_absent(roster_->students()[place], absent);
  }
}

void Gradebook::add_absent(Student student, Arrival arrival) {
  const std::string id = student.id;
  for (int number = 2; !arrivals_.try_emplace(student.id, arrival).second; ++number) {
    student.id = fmt::format("{}~{}", id, number);
  }
  students_.push_back(std::move(student));
}

Arrival Gradebook::arrival_of(const std::string& student) const { return arrivals_.at(student); }

void Gradebook::add_circumstances(const Scheme& scheme, ClassCircumstances& circumstances) const {
  if (canvas_) canvas_->add_excuses(students_, circumstances);
  if (!worksheet_) return;
  const Column& column = scheme.columns.front();
  for (const Student& student : students_) {
    worksheet_->add_times(student, column, circumstances[student.id][column.name]);
  }
}

std::vector<AttentionItem> Gradebook::mismatches(const ClassResults& results) const {
  std::vector<AttentionItem> attention;
  if (worksheet_) attention = worksheet_->mismatches(results);
  if (canvas_) {
    for (AttentionItem& item : canvas_->mismatches(results)) attention.push_back(std::move(item));
  }
  const bool by_number_alone = !canvas_ && any_student_from(students_, Student::Origin::canvas);
  for (const StudentMarks& marks : results.students) {
    const auto flag = [&](const char* detail) {
      attention.push_back({AttentionItem::Kind::gradebook, marks.student.id, "", detail});
    };
    if (roster_ && !roster_->find(marks.student) && !marks.is_absent()) {
      flag("The roster does not have this student.");
    }
    if (by_number_alone && marks.student.origin == Student::Origin::folder) {
      flag("Left out of canvas-import.csv, for want of a Canvas ID: give --canvas-export.");
    }
  }
  return attention;
}

std::vector<std::pair<std::string, std::string>> Gradebook::uploads(
    const ClassResults& results, const ResultsFolder& folder) const {
  std::vector<std::pair<std::string, std::string>> files;
  for (std::string& table : canvas_ ? canvas_->filled_in(results) : canvas_tables(results)) {
    const std::string number = files.empty() ? "" : fmt::format("-{}", files.size() + 1);
    files.emplace_back("canvas-import" + number + ".csv", std::move(table));
  }
  if (auto zip = canvas_feedback(results, folder, download_names_)) {
    files.emplace_back("canvas-feedback.zip", std::move(*zip));
  }
  if (worksheet_) files.emplace_back("moodle-import.csv", worksheet_->filled_in(results));
  if (auto zip = moodle_feedback(results, folder, worksheet_)) {
    files.emplace_back("moodle-feedback.zip", std::move(*zip));
  }
  return files;
}

std::vector<std::string> Gradebook::advice(const ClassResults& results) const {
  std::vector<std::string> lines;
  if (results.shard.count > 1) return lines;
  if (!canvas_ && any_student_from(students_, Student::Origin::canvas)) {
    lines.emplace_back(
        "Canvas does not scale canvas-import.csv to an assignment that exists already. Unless "
        "that has the same Points Possible, give --canvas-export.");
  }
  if (worksheet_) {
    lines.emplace_back(
        "Upload moodle-import.csv before moodle-feedback.zip. Moodle skips a row whose grade was "
        "changed there since, unless you tick \"Allow updating records that have been modified "
        "more recently\".");
  } else if (any_student_from(students_, Student::Origin::moodle)) {
    lines.emplace_back(
        "If the work is by groups, give --worksheet before you upload moodle-feedback.zip: "
        "Moodle would take a group's number for a student's.");
  }
  return lines;
}

bool is_upload_name(const std::string& name) {
  const std::string_view numbered = "canvas-import-";
  if (name.starts_with(numbered)) {
    const std::size_t end = name.find_first_not_of("0123456789", numbered.size());
    return end != std::string::npos && name.substr(end) == ".csv" && end - numbered.size() <= 2;
  }
  return name == "canvas-import.csv" || name == "canvas-feedback.zip" ||
         name == "moodle-import.csv" || name == "moodle-feedback.zip";
}

}  // namespace workbook::classroom
