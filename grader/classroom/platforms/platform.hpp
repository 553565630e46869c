// The course platforms. To add one: a row in platform.cpp, its templates, and its results' format.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/marking/marks.hpp"

namespace workbook::classroom {

/// One submission's grading, so far.
struct Graded {
  StudentMarks marks;
  Report report;                      ///< As the student may see it.
  std::filesystem::path source_root;  ///< For the printers.
  double seconds = 0;
  /// When hidden cases' results are held: each cell as its public cases alone grade it.
  std::optional<Report> public_report;
};

struct Platform {
  std::string_view name;
  /// Folders of classroom/assets/, laid over each other.
  std::vector<std::string> templates;
  /// Where in the package grader/, course/ and the seed go.
  std::filesystem::path home;
  /// Then it gets no hidden case and no secret seed.
  bool students_can_read = true;
  /// Whether it can keep results from students until the deadline.
  bool can_hold_results = false;
  bool is_uploaded_as_zip = false;
  /// Whether a submission that does not pass makes the script fail.
  bool fails_with_submission = false;
  /// After which the platform ends the job; 0 when that is no concern.
  std::chrono::seconds time_limit{0};
  std::size_t largest_package = 0;  ///< Compressed; 0 is no limit.
  std::string (*results)(const Graded&) = nullptr;
  /// A file beside the results that the platform shows as Markdown, if any.
  const char* notes = nullptr;
  std::string_view next_step;
};

std::span<const Platform> platforms();
/// Throws Error unless `platform` can hold results.
void insist_on_holding(const Platform& platform);
/// Throws Error, naming them all.
const Platform& find_platform(const std::string& name);

}  // namespace workbook::classroom
