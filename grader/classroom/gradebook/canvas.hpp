// Canvas's gradebook: its own export, and the tables that it imports.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/gradebook/roster.hpp"
#include "classroom/marking/adjustments.hpp"
#include "text/csv.hpp"

namespace workbook::classroom {

/// Canvas posts an empty field over a grade, so no table has one. The first table has the students
/// with a grade in every column. Any others' grades follow, in a table for each column.
using CanvasTables = std::vector<std::string>;

/// In the marking's own points. None unless the submissions came from Canvas.
CanvasTables canvas_tables(const ClassResults& results);

class CanvasExport {
 public:
  /// `chosen` is a column's title or number; when empty, each assignment goes by its own name.
  /// Throws Error unless the file is an export that has such a column, and some of `students`.
  CanvasExport(const std::filesystem::path& file, const std::string& chosen,
               const std::vector<Student>& students, const Scheme& scheme);

  /// Those who were set the work and are not among `present`.
  std::vector<Student> absent(const std::vector<Student>& present) const;
  /// Adds those of `students` whom Canvas has as excused.
  void add_excuses(const std::vector<Student>& students, ClassCircumstances& circumstances) const;

  /// With only the marked assignments' columns, so that no other grade can change.
  CanvasTables filled_in(const ClassResults& results) const;
  std::vector<AttentionItem> mismatches(const ClassResults& results) const;

 private:
  struct Target {
    std::size_t field = 0;
    double points_possible = 0;
  };

  void read_students();
  void find_columns(const std::filesystem::path& file, const std::string& chosen,
                    const Scheme& scheme);
  const CsvRow* row_of(const Student& student) const;
  /// Empty to leave Canvas's grade as it is.
  std::string grade_of(const StudentMarks& marks, const Column& column, const CsvRow& row) const;

  CsvTable table_;  ///< Only the rows of students, in the order of `roster_`.
  CsvFields points_possible_;
  std::size_t id_field_ = 0, student_fields_ = 0;
  Roster roster_;
  std::map<std::string, Target> targets_;  ///< By the name of the scheme's column.
};

}  // namespace workbook::classroom
