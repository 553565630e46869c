// The grading worksheet that an instructor downloads from a Moodle assignment, in any language.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/gradebook/roster.hpp"
#include "classroom/marking/adjustments.hpp"
#include "text/csv.hpp"

namespace workbook::classroom {

class Worksheet {
 public:
  /// Throws Error unless it is a worksheet, graded in points, for this one assignment and class.
  Worksheet(const std::filesystem::path& file, const std::vector<Student>& students,
            const Scheme& scheme);

  /// The participant whose work it is, or the members of the group.
  std::vector<Student> participants_of(const Student& student) const;
  std::vector<Student> absent(const std::vector<Student>& present) const;
  bool has_submission(const Student& student) const { return !time_submitted(student).empty(); }
  /// Adds when the work was handed in, and any extension that was granted in Moodle.
  void add_times(const Student& student, const Column& column, Circumstances& known) const;

  /// With each student's total in `Grade`, scaled to the worksheet's maximum, and the adjustments
  /// after any feedback comment. A blank leaves the grade as it is.
  std::string filled_in(const ClassResults& results) const;

  /// Submissions that have no row, or a row in another name, and what Moodle cannot take.
  std::vector<AttentionItem> mismatches(const ClassResults& results) const;

 private:
  void find_grade_column(const std::filesystem::path& file);
  void find_later_columns();
  std::vector<const CsvRow*> members_of(const std::string& group) const;
  /// The participant's row, or those of a group's members.
  std::vector<const CsvRow*> rows_of(const Student& student) const;
  const Student& participant_at(const CsvRow* row) const;
  std::string time_submitted(const Student& student) const;
  void fill_row(const ClassResults& results, const StudentMarks& marks, const CsvRow* row,
                CsvFields& fields) const;

  CsvTable table_;
  Roster roster_;  ///< In the order of the rows.
  std::size_t grade_column_ = 0;
  std::optional<std::size_t> submitted_column_, graded_column_, comment_column_;
  double maximum_ = 0;
  bool decimal_comma_ = false;
};

}  // namespace workbook::classroom
