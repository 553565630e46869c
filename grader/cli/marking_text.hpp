// What `mark` and `merge` tell the instructor in the terminal.
#pragma once

#include <chrono>
#include <filesystem>

#include "classroom/marking/mark_class.hpp"
#include "report/terminal/style.hpp"

namespace workbook::cli {

/// A bar that is drawn over itself on a terminal; in a log, a line at each tenth.
class MarkingProgress {
 public:
  void operator()(const classroom::MarkProgress& progress) const;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Style style_ = style_of(stderr);
};

/// Prints what needs attention, what changed, and where the files are. Returns the exit code, which
/// is 1 when a failure of the machine has left a file without a result.
int conclude_marking(const classroom::ClassResults& results, const std::filesystem::path& out);

}  // namespace workbook::cli
