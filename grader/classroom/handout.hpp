// The students' copy of a course.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "classroom/bundles/bundle.hpp"
#include "course/course.hpp"

namespace workbook::classroom {

struct HandoutOptions {
  /// For a workbook of one's own: with the model, known-wrong and variant answers.
  bool keep_solutions = false;
  /// Whether it gets a ./grade, with the grader's source or else a copy of this build.
  bool with_grader = true;
  /// Whether it gets this build even where there is a source. If not said, as it did last time.
  std::optional<bool> with_build;
  Bundle more;  ///< Further files, which are written with the rest or not at all.
};

struct HandoutSummary {
  std::size_t cells = 0;
  std::vector<std::string> new_cells, changed_cells;
  /// Those whose stub changed while their exercise, being edited, was left alone.
  std::vector<std::string> changed_stubs;
  BundleChanges files;
};

/// Adds `cells` to the handout in `folder`, and brings those that it has up to date. It never holds
/// hidden cases. Throws Error, having changed nothing, rather than replace a file not its own.
HandoutSummary write_handout(const Course& course, const std::vector<CellRef>& cells,
                             const std::filesystem::path& folder,
                             const HandoutOptions& options = {});

/// Whether `folder` was written with `keep_solutions`.
bool was_given_solutions(const std::filesystem::path& folder);

}  // namespace workbook::classroom
