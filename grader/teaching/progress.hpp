// What a student has done so far, kept in .workbook/ of the course.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "course/cell.hpp"
#include "teaching/basis.hpp"

namespace workbook {

constexpr const char* kProgressFolder = ".workbook";

struct CellProgress {
  bool passed = false;
  double share = 0;       ///< Of the cell's points, at the last check.
  Basis basis;            ///< Of the last check. Earlier releases kept only its `source_hash`.
  std::string cell_hash;  ///< The cell's public hash at the last check; empty before the first.
  std::size_t hints_shown = 0;
};

enum class Standing {
  not_started,
  edited,  ///< Or a header that it includes was, since its last check.
  failing,
  passed,
  cell_changed,  ///< The course has changed the cell since its last check.
};

/// As in the JSON of `list`.
std::string_view name_of(Standing standing);

class Progress {
 public:
  /// Throws Error if a newer grader wrote the file. A damaged one is set aside, with a warning.
  explicit Progress(const std::filesystem::path& course_root);

  const std::filesystem::path& folder() const { return folder_; }
  CellProgress of(const std::string& id) const;
  Standing standing(const Cell& cell) const;
  /// Whether the exercise passed, and nothing has changed since. It needs no spec.
  bool passed_as_it_is(const CellRef& cell) const;
  bool has_cell_changed(const CellRef& cell) const;
  /// Those of the last check, while it still holds; else 0.
  double points(const Cell& cell, Standing standing) const;

  /// Whether the student has chosen to take the cells of the short path first.
  bool on_short_path() const { return on_short_path_; }
  void choose_short_path(bool chosen);

  /// Changes one cell's record on disk in one step, and keeps what other graders wrote meanwhile.
  /// Where it cannot be saved, it warns and goes on.
  void update(const std::string& id, const std::function<void(CellProgress&)>& change);
  void spend_hint(const Cell& cell);
  void reload();
  /// Gives the records of earlier releases a basis, if their cells are still as they were.
  void complete_old_records(const std::vector<CellRef>& cells);

 private:
  /// Reloads, changes and saves, while other graders wait.
  void transact(const std::function<void()>& change);
  void save() const;

  std::filesystem::path folder_;
  std::map<std::string, CellProgress> cells_;
  bool on_short_path_ = false;
  bool read_only_ = false;
};

}  // namespace workbook
