// The grading worksheet that an instructor downloads from a Moodle assignment, in any language.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "text/csv.hpp"

namespace workbook::classroom {

class Worksheet {
 public:
  /// Throws Error unless it is a worksheet, graded in points, for this one assignment and class.
  Worksheet(const std::filesystem::path& file, const std::vector<Student>& students,
            const Scheme& scheme);

  /// With each student's total in `Grade`, scaled to the worksheet's maximum. Other fields stay.
  std::string filled_in(const ClassResults& results) const;

  /// Submissions that have no row, or a row in another name.
  std::vector<AttentionItem> mismatches(const ClassResults& results) const;

 private:
  void find_grade_column(const std::filesystem::path& file);
  std::vector<const CsvRow*> members_of(const std::string& group) const;
  /// The participant's row, or those of a group's members.
  std::vector<const CsvRow*> rows_of(const Student& student) const;

  CsvTable table_;
  std::size_t grade_column_ = 0;
  double maximum_ = 0;
  bool decimal_comma_ = false;
};

}  // namespace workbook::classroom
