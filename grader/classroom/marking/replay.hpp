// Repeats a stored result, from the source, the seed and the points that it records.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "grading/result.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::classroom {

struct ReplayRequest {
  /// A student's report from `mark`, one from its history, or one from `check --json`.
  std::filesystem::path result;
  std::vector<std::string> cells;  ///< As typed. None: all that were graded.
  /// For a report that has left its marking's folder.
  std::optional<std::filesystem::path> source, seed_file;
  bool sandboxed = true;
};

struct Replay {
  Report report;  ///< With hidden cases in full, for the instructor.
  /// How the cells, the compiler and the grader differ from those of the stored result.
  std::vector<std::string> circumstances;
  /// How the new result differs from the stored one. None: it was repeated.
  std::vector<std::string> differences;
};

/// The marking's folder that `result` lies in, if any.
std::optional<std::filesystem::path> marking_around(const std::filesystem::path& result);

/// Puts the sources under `source_root`, by the names that findings give them. Throws Error when a
/// source or the seed cannot be had.
Replay replay(const Course& course, const Toolkit& toolkit, const ReplayRequest& request,
              const std::filesystem::path& source_root);

}  // namespace workbook::classroom
