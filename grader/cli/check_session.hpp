// Checking cells for a student: grades them, prints each result as it comes, and keeps progress.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "cli/study.hpp"
#include "device/card.hpp"
#include "grading/grade.hpp"
#include "report/terminal/printer.hpp"

namespace workbook::cli {

/// What to grade, and how. To add an option to `check`, read it into this.
struct CheckPlan {
  GradeOptions options;
  bool solutions = false;
  /// The typed options that a command must have too, to repeat a failure.
  std::vector<std::string> repeat_words;
  std::FILE* stream = stdout;
  std::optional<Card> profile_for;
  bool shows_assembly = false;

  bool is_own_work() const { return !solutions && options.file.empty(); }
  /// Whether the result says if the student's exercise is done.
  bool counts_as_progress() const {
    return is_own_work() && !options.only_case &&
           options.backends.deciding == options.backends.checking;
  }
};

class CheckSession {
 public:
  /// Finds nvcc, and warns if it is not the course's.
  CheckSession(Study& study, CheckPlan plan);

  /// Grades them side by side, and prints them in order.
  void check(const std::vector<Cell>& cells);

  /// All that was checked, as students may see it.
  const Report& report() const { return report_; }
  const Toolkit& toolkit() const { return toolkit_; }
  /// The options with which `cell` is graded.
  GradeOptions options_for(const Cell& cell) const;

  void print_totals() const;
  /// Says what to do next, after the last cell that was checked.
  void print_guidance(const Cell& last) const;

 private:
  void announce(const Cell& cell, const CellResult& result, std::size_t id_width);
  std::string repeat_command(const Cell& cell, const CellResult& result) const;
  std::string starting_steps(const Cell& cell, const std::string& lead) const;

  Study& study_;
  CheckPlan plan_;
  TerminalPrinter printer_;
  Toolkit toolkit_;
  Report report_;
  bool last_had_details_ = false;
};

}  // namespace workbook::cli
