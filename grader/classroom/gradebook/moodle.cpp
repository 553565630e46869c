#include "classroom/gradebook/moodle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "storage/error.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

/// The number at the end of an identifier such as "Participant 123" or "Teilnehmer/in123".
std::string participant_in(std::string_view field) {
  const std::string_view identifier = trim(field);
  return std::string(identifier.substr(identifier.find_last_not_of("0123456789") + 1));
}

/// Moodle drops punctuation from the names of folders.
std::string without_punctuation(std::string_view name) {
  std::string kept = case_folded(name);
  std::erase_if(kept, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return kept;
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

}  // namespace

Worksheet::Worksheet(const std::filesystem::path& file, const std::vector<Student>& students,
                     const Scheme& scheme)
    : table_(read_csv(file, is_worksheet_header, "Identifier, Grade and Maximum Grade")) {
  if (scheme.columns.size() > 1) {
    throw Error("a Moodle worksheet is for one assignment: name it with --assignment");
  }
  if (std::none_of(students.begin(), students.end(),
                   [&](const Student& s) { return !rows_of(s).empty(); })) {
    throw Error(
        fmt::format("no submission has a participant number that {} has: download the "
                    "submissions and the grading worksheet from the same Moodle assignment",
                    file.string()));
  }
  find_grade_column(file);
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
  if (student.origin != Student::Origin::moodle) return {};
  const std::size_t id_column = column_named(table_, "Identifier").value_or(0);
  const auto own = std::find_if(table_.rows.begin(), table_.rows.end(), [&](const CsvRow& row) {
    return participant_in(row.fields[id_column]) == student.platform_id;
  });
  const bool is_person = own != table_.rows.end() &&
                         without_punctuation(own->fields[1]) == without_punctuation(student.name);
  std::vector<const CsvRow*> rows;
  if (!is_person) rows = members_of(student.name);
  if (rows.empty() && own != table_.rows.end()) rows = {&*own};
  return rows;
}

std::string Worksheet::filled_in(const ClassResults& results) const {
  const Column& column = results.scheme.columns.front();
  std::vector<CsvRow> rows = table_.rows;
  for (const StudentMarks& marks : results.students) {
    const std::optional<double> total = marks.total(column);
    const double most = max_points_of(column);
    std::string grade = total && most > 0 ? fmt::format("{:.2f}", *total / most * maximum_) : "";
    if (decimal_comma_) grade = replace_all(grade, ".", ",");
    for (const CsvRow* row : rows_of(marks.student))
      rows[row - table_.rows.data()].fields[grade_column_] = grade;
  }
  std::string text = "\xEF\xBB\xBF" + csv_line(table_.header);  // As Moodle writes it.
  for (const CsvRow& row : rows) text += csv_line(row.fields);
  return text;
}

std::vector<AttentionItem> Worksheet::mismatches(const ClassResults& results) const {
  std::vector<AttentionItem> attention;
  for (const StudentMarks& marks : results.students) {
    const std::vector<const CsvRow*> rows = rows_of(marks.student);
    const CsvRow* row = rows.empty() ? nullptr : rows.front();
    if (row != nullptr && has_name_of(*row, marks.student)) continue;
    attention.push_back({AttentionItem::Kind::gradebook, marks.student.id, "",
                         row == nullptr
                             ? "The worksheet has no row for this submission."
                             : fmt::format("Line {} of the worksheet has this number but "
                                           "another name. Check it before the upload.",
                                           row->line)});
  }
  return attention;
}

}  // namespace workbook::classroom
