// A trace for a terminal: as a listing, or one step to a screen.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "debug/tracing.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// As in "saxpy<<<4, 256>>>".
std::string launch_text(const std::string& kernel, Dim3 grid, Dim3 block);

class TracePrinter {
 public:
  /// Both outlive it.
  TracePrinter(const debug::ThreadTrace& trace, const debug::SourceTexts& sources, Style style);

  /// As in "saxpy<<<4, 256>>>, block 3, thread 232".
  std::string heading() const;
  /// Each step's line, with the variables that it changed, and `lanes_of` across the warp.
  std::string listing(const std::string& lanes_of) const;
  /// The source round a step, its variables, and `chosen` across the warp, in about `rows` lines.
  std::string screen(std::size_t step, const std::string& chosen, std::size_t rows) const;

 private:
  std::string code_of(const SourceLine& where) const;
  std::string listed_step(const debug::TraceStep& step) const;
  std::string lanes_text(const debug::TracedVariable& variable, const std::string& margin) const;
  std::string variables_text(const debug::TraceStep& step, const std::string& chosen) const;

  const debug::ThreadTrace& trace_;
  Style style_;
  std::map<std::string, std::vector<std::string>> lines_;
};

}  // namespace workbook
