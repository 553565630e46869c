// The course and cell that a command line names, and the commands to suggest next.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "course/course.hpp"
#include "teaching/syllabus.hpp"

namespace workbook::cli {

/// The CELL of a command that takes the first unfinished cell when it is left out.
Option cell_option();

struct Study : Syllabus {
  /// Reads --course and --assignment, and lets untouched exercises follow their stubs.
  explicit Study(const Arguments& arguments);

  std::vector<std::string> course_words;  ///< The --course that was typed, to pass on.

  /// The CELL that was typed, else the first unfinished one. Throws Error if there is neither.
  Cell chosen_cell(const Arguments& arguments) const;

  /// As in "./grade hint b".
  std::string command(const std::string& verb, const CellRef& cell,
                      const std::vector<std::string>& more = {}) const;
  /// As in "./grade list --all".
  std::string command(std::vector<std::string> words) const;
};

/// Throws Error unless some of the study's cells are on a short path.
void require_short_path(const Study& study);

/// Throws Error, saying why, unless the course has the cell's model answer.
void require_solution(const Course& course, const CellRef& cell);

}  // namespace workbook::cli
