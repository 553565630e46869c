// The report as text for a terminal. What students wrote comes out free of control codes.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grading/result.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// As in "4/10" and "3.33/10".
std::string score_text(double points, double most);

/// Each function returns whole lines, ready to print.
struct TerminalPrinter {
  Style style;
  /// Where the files that findings name are read from; the current folder when empty.
  std::filesystem::path source_root;
  /// Show all of the reported case, even if it passed: what it printed, and its pictures.
  bool whole_case = false;
  /// Texts to quote in place of those files, by name.
  const std::map<std::string, std::string>* sources = nullptr;

  /// Its place and message, its source lines and its threads.
  std::string evidence(const Finding& finding) const;
  /// The same, and its advice.
  std::string finding(const Finding& finding) const;
  /// Errors before notes, with a blank line between.
  std::string findings(const std::vector<Finding>& findings) const;

  /// nvcc's own words, cut short when there are many.
  std::string diagnostics(const std::string& words) const;

  /// As in "b-ragged-tail  FAIL  4/10", with the id padded to `id_width`.
  std::string headline(const CellResult& cell, std::size_t id_width = 0) const;
  /// The reported case in full, and a word on the others. `repeat` is the command that repeats it.
  std::string details(const CellResult& cell, const std::string& repeat = "") const;
  /// The headline and the details.
  std::string cell(const CellResult& cell, const std::string& repeat = "") const;

  /// As in "7 of 10 cells passed, 74/100 points".
  std::string totals(const Report& report) const;
  /// Every cell, then the totals.
  std::string report(const Report& report) const;
};

}  // namespace workbook
