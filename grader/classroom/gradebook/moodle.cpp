#include "classroom/gradebook/moodle.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/dates.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

/// The number at the end of an identifier such as "Participant 123" or "Teilnehmer/in123".
std::string participant_in(std::string_view field) {
  const std::string_view identifier = trim(field);
  return std::string(identifier.substr(identifier.find_last_not_of("0123456789") + 1));
}

/// In anonymous marking the name is the word before the number, as in "Participant 7".
bool has_name_of(const CsvRow& row, const Student& student) {
  const std::string name = without_punctuation(student.name);
  return std::any_of(row.fields.begin(), row.fields.end(), [&](const std::string& field) {
    const std::string written = without_punctuation(field);
    return written == name || written == name + student.platform_id;
  });
}

std::optional<std::size_t> column_named(const CsvTable& table, std::string_view english) {
  const auto found = std::find(table.header.begin(), table.header.end(), english);
  if (found == table.header.end()) return std::nullopt;
  return found - table.header.begin();
}

bool is_worksheet_header(const CsvFields& row) {
  return std::count_if(row.begin(), row.end(), [](const auto& f) { return !trim(f).empty(); }) >= 4;
}

/// Starts our part of a feedback comment, so that the next upload replaces only that.
constexpr std::string_view kOurComment = "[grader] ";

/// Moodle shows a comment as HTML.
std::string comment_with(const std::string& earlier, const StudentMarks& marks) {
  std::vector<std::string> lines;
  lines.reserve(marks.adjustments.size());
  for (const Adjustment& one : marks.adjustments) {
    lines.push_back(
        replace_all(replace_all(replace_all(one.text(), "&", "&amp;"), "<", "&lt;"), ">", "&gt;"));
  }
  const std::size_t ours = earlier.find(kOurComment);
  if (lines.empty() && ours == std::string::npos) return earlier;
  std::string theirs(trim(earlier.substr(0, ours)));
  if (lines.empty()) return theirs;
  return theirs + (theirs.empty() ? "" : "<br>\n") + std::string(kOurComment) +
         join(lines, "<br>\n");
}

std::optional<std::int64_t> worksheet_time(const std::string& text, const Column& column) {
  try {
    return read_time(text, column.zone, DateAlone::refused).seconds;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

Worksheet::Worksheet(const std::filesystem::path& file, const std::vector<Student>& students,
                     const Scheme& scheme)
    : table_(read_csv(file, is_worksheet_header, "Identifier, Grade and Maximum Grade")) {
  if (scheme.columns.size() > 1) {
    throw Error("a Moodle worksheet is for one assignment: name it with --assignment");
  }
  const std::size_t id_column = column_named(table_, "Identifier").value_or(0);
  for (const CsvRow& row : table_.rows) {
    const std::string number = participant_in(row.fields[id_column]);
    // In anonymous marking there is no name, and Moodle's folders have the word before the number.
    const bool anonymous = column_named(table_, "Status") == 1;
    const std::string& identifier = row.fields[id_column];
    const std::string name =
        id_from_table(anonymous ? identifier.substr(0, identifier.rfind(number))
                                : row.fields[column_named(table_, "Full name").value_or(1)]);
    roster_.enrol({name + "_" + number, name, Student::Origin::moodle, number},
                  {name, number, row.fields[column_named(table_, "Email address").value_or(1)]});
  }
  if (std::none_of(students.begin(), students.end(),
                   [&](const Student& s) { return !rows_of(s).empty(); })) {
    throw Error(
        fmt::format("no submission has a participant number that {} has: download the "
                    "submissions and the grading worksheet from the same Moodle assignment",
                    file.string()));
  }
  find_grade_column(file);
  find_later_columns();
}

/// The headers are translated, but the grade always stands before the maximum, which is the last
/// column to hold one number in every row.
void Worksheet::find_grade_column(const std::filesystem::path& file) {
  const auto holds_maximum = [&](std::size_t column) {
    const std::optional<double> first = csv_number(table_.rows.front().fields[column]);
    return first > 0 && std::all_of(table_.rows.begin(), table_.rows.end(), [&](const CsvRow& row) {
             return csv_number(row.fields[column]) == first;
           });
  };
  for (std::size_t column = table_.header.size() - 1; column > 0; --column) {
    if (column_named(table_, "Maximum Grade").value_or(column) != column) continue;
    if (!holds_maximum(column)) continue;
    grade_column_ = column_named(table_, "Grade").value_or(column - 1);
    if (grade_column_ == column) break;
    const std::string& maximum = table_.rows.front().fields[column];
    maximum_ = csv_number(maximum).value();
    decimal_comma_ = maximum.find(',') != std::string::npos;
    return;
  }
  throw Error(
      fmt::format("{} has no Maximum Grade that is one number in every row: use the worksheet as "
                  "downloaded, of an assignment that is graded in points, not a scale",
                  file.string()));
}

/// After the maximum come the time of the submission, that of the grade, and the feedback comment.
void Worksheet::find_later_columns() {
  std::vector<std::size_t> times;
  for (std::size_t column = grade_column_ + 2; column < table_.header.size(); ++column) {
    if (std::all_of(table_.rows.begin(), table_.rows.end(), [&](const CsvRow& row) {
          return row.fields[column] == "-" || looks_like_date(row.fields[column]);
        })) {
      times.push_back(column);
    }
  }
  submitted_column_ = column_named(table_, "Last modified (submission)");
  graded_column_ = column_named(table_, "Last modified (grade)");
  if (!submitted_column_ && !graded_column_ && times.size() >= 2) {
    submitted_column_ = times[0];
    graded_column_ = times[1];
  }
  comment_column_ = column_named(table_, "Feedback comments");
  if (!comment_column_ && graded_column_ && *graded_column_ + 1 < table_.header.size()) {
    comment_column_ = *graded_column_ + 1;
  }
}

/// A group's download has the group's own number, which may also be some participant's.
std::vector<const CsvRow*> Worksheet::members_of(const std::string& group) const {
  constexpr std::size_t kAfterFullName = 2;
  const std::string name = without_punctuation(group);
  std::vector<const CsvRow*> members;
  for (std::size_t column = kAfterFullName; column < table_.header.size() && members.empty();
       ++column) {
    if (name.empty() || column_named(table_, "Group").value_or(column) != column ||
        column_named(table_, "Full name") == column) {
      continue;
    }
    for (const CsvRow& row : table_.rows) {
      if (without_punctuation(row.fields[column]) == name) members.push_back(&row);
    }
  }
  return members;
}

std::vector<const CsvRow*> Worksheet::rows_of(const Student& student) const {
  if (student.origin != Student::Origin::moodle && student.origin != Student::Origin::folder) {
    return {};
  }
  const std::optional<std::size_t> own = roster_.find(student);
  const bool is_person = own && without_punctuation(roster_.students()[*own].name) ==
                                    without_punctuation(student.name);
  std::vector<const CsvRow*> rows;
  if (!is_person) rows = members_of(student.name);
  if (rows.empty() && own) rows = {&table_.rows[*own]};
  return rows;
}

const Student& Worksheet::participant_at(const CsvRow* row) const {
  return roster_.students()[row - table_.rows.data()];
}

std::vector<Student> Worksheet::participants_of(const Student& student) const {
  std::vector<Student> participants;
  for (const CsvRow* row : rows_of(student)) participants.push_back(participant_at(row));
  return participants;
}

std::vector<Student> Worksheet::absent(const std::vector<Student>& present) const {
  std::vector<Student> students = roster_.students();
  std::erase_if(students, [](const Student& student) { return student.platform_id.empty(); });
  for (const Student& student : present) {
    for (const CsvRow* row : rows_of(student)) std::erase(students, participant_at(row));
  }
  return students;
}

std::string Worksheet::time_submitted(const Student& student) const {
  const std::vector<const CsvRow*> rows = rows_of(student);
  if (rows.empty() || !submitted_column_) return "";
  const std::string text(trim(rows.front()->fields[*submitted_column_]));
  return text == "-" ? "" : text;
}

void Worksheet::add_times(const Student& student, const Column& column,
                          Circumstances& known) const {
  const std::string text = time_submitted(student);
  if (text.empty() || column.zone.empty()) return;
  known.platform_time = worksheet_time(text, column);
  if (!known.platform_time) known.unreadable_time = text;
  if (known.extended_to) return;
  // The status ends "Extension granted until: TIME", and an override shows as a due date.
  const CsvFields& fields = rows_of(student).front()->fields;
  std::vector<std::string> dates;
  if (const auto due = column_named(table_, "Due date")) dates.push_back(fields[*due]);
  for (std::size_t i = 0; i < grade_column_; ++i) {
    for (const std::string& piece : split(replace_all(fields[i], " - ", "\n"), '\n')) {
      const std::size_t colon = piece.find(": ");
      if (colon != std::string::npos) dates.push_back(piece.substr(colon + 2));
    }
  }
  for (const std::string& date : dates) {
    const std::int64_t until = worksheet_time(date, column).value_or(0);
    if (until > (known.extended_to ? known.extended_to->seconds : column.due)) {
      known.extended_to = {until, "Granted in Moodle."};
    }
  }
}

void Worksheet::fill_row(const ClassResults& results, const StudentMarks& marks, const CsvRow* row,
                         CsvFields& fields) const {
  const Column& column = results.scheme.columns.front();
  const std::optional<double> total = marks.total(column);
  const double most = max_points_of(column);
  std::string& grade = fields[grade_column_];
  if (marks.is_absent() && (!total || (total == 0 && csv_number(grade) > 0))) return;
  if (total && most > 0) {
    grade = fmt::format("{:.2f}", std::min(*total / most, 1.0) * maximum_);
    if (decimal_comma_) grade = replace_all(grade, ".", ",");
  }
  if (comment_column_) fields[*comment_column_] = comment_with(fields[*comment_column_], marks);
  // Moodle skips a row whose grade is newer than this time, as an earlier upload has made it.
  const std::string number = "_" + participant_at(row).platform_id;
  const auto latest =
      std::find_if(results.changes.begin(), results.changes.end(), [&](const Change& change) {
        return change.student == marks.student.id || change.student.ends_with(number);
      });
  const bool gives_way = !total || (marks.is_absent() && total == 0);
  if (graded_column_ && !gives_way && latest != results.changes.end()) {
    fields[*graded_column_] = latest->time;
  }
}

std::string Worksheet::filled_in(const ClassResults& results) const {
  std::vector<CsvRow> rows = table_.rows;
  for (const StudentMarks& marks : results.students) {
    for (const CsvRow* row : rows_of(marks.student)) {
      fill_row(results, marks, row, rows[row - table_.rows.data()].fields);
    }
  }
  std::string text = "\xEF\xBB\xBF" + csv_line(table_.header);  // As Moodle writes it.
  for (const CsvRow& row : rows) text += csv_line(row.fields, comment_column_);
  return text;
}

std::vector<AttentionItem> Worksheet::mismatches(const ClassResults& results) const {
  const Column& column = results.scheme.columns.front();
  std::vector<AttentionItem> attention;
  for (const StudentMarks& marks : results.students) {
    const auto flag = [&](const std::string& detail) {
      attention.push_back({AttentionItem::Kind::gradebook, marks.student.id, "", detail});
    };
    const std::vector<const CsvRow*> rows = rows_of(marks.student);
    if (rows.empty()) {
      flag("The worksheet has no row for this submission.");
      continue;
    }
    if (marks.student.origin == Student::Origin::moodle && !marks.is_absent() &&
        !has_name_of(*rows.front(), marks.student)) {
      flag(
          fmt::format("Line {} of the worksheet has this number but another name. Check it "
                      "before the upload.",
                      rows.front()->line));
    }
    const std::optional<double> total = marks.total(column);
    if (total > max_points_of(column) + 1e-6) {
      flag("Moodle takes no grade above the maximum, so the worksheet has the maximum.");
    }
    const std::string& there = rows.front()->fields[grade_column_];
    if (csv_number(there) > 0 && (!total || (marks.is_absent() && total == 0))) {
      flag(fmt::format("Moodle has the grade {}, which stays.", there));
    }
  }
  return attention;
}

}  // namespace workbook::classroom
