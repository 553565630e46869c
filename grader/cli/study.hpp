// A student's way through a course: its cells, their progress, and the commands that come next.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "course/course.hpp"
#include "teaching/progress.hpp"

namespace workbook::cli {

/// The CELL of a command that takes the first unfinished cell when it is left out.
Option cell_option();

struct SurveyedCell {
  Cell cell;
  Standing standing = Standing::not_started;
};

struct Study {
  /// Reads --course and --assignment.
  explicit Study(const Arguments& arguments);

  Course course;
  std::vector<CellRef> cells;  ///< Of the assignment, or of the whole course.
  Progress progress;
  std::vector<std::string> course_words;  ///< The --course that was typed, to pass on.

  std::vector<SurveyedCell> survey() const;
  std::optional<Cell> first_unfinished() const;
  /// Goes on from cell `id`, and round again. To be quick it reads no spec of a cell that passed.
  std::optional<Cell> unfinished_after(const std::string& id) const;
  /// The CELL that was typed, else the first unfinished one. Throws Error if there is neither.
  Cell chosen_cell(const Arguments& arguments) const;
  std::size_t count_passed() const;

  /// As in "./grade hint b".
  std::string command(const std::string& verb, const CellRef& cell,
                      const std::vector<std::string>& more = {}) const;
};

/// Throws Error, saying why, unless the course has the cell's model answer.
void require_solution(const Course& course, const CellRef& cell);

}  // namespace workbook::cli
