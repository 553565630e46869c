// A student's way through a course: its cells, and how far the student has come in them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "grading/result.hpp"
#include "teaching/progress.hpp"

namespace workbook {

struct SurveyedCell {
  Cell cell;
  Standing standing = Standing::not_started;
};

struct Restart {
  bool existed = false;          ///< Whether there was an exercise file.
  std::filesystem::path backup;  ///< Empty if there was no work to keep.
};

struct Syllabus {
  Syllabus(Course opened, const std::optional<std::string>& assignment);

  Course course;
  std::vector<CellRef> cells;  ///< Of the assignment, or of the whole course.
  Progress progress;

  /// Reads the course and the progress again. Throws Error, and then keeps the cells that it had.
  void reopen();

  /// Those of `cells` that are on the course's short path, in its order.
  std::vector<CellRef> short_path() const;

  std::vector<SurveyedCell> survey(const std::vector<CellRef>& chosen) const;
  /// This and the next look along the short path first, if the student has chosen that.
  std::optional<Cell> first_unfinished() const;
  /// Searches from cell `id`, wrapping round. To be quick it reads no spec.
  std::optional<CellRef> unfinished_after(const std::string& id) const;
  std::size_t count_passed() const;

  /// `basis` is as it was before the check.
  void record(const Cell& cell, const CellResult& result, const Basis& basis);
  /// Puts the stub in place of the exercise, and forgets the cell's progress.
  Restart restart(const Cell& cell);

 private:
  /// The lists in which to look for an unfinished cell, one after another.
  std::vector<std::vector<CellRef>> routes() const;

  std::optional<std::string> assignment_;
};

}  // namespace workbook
