// What a page shows of one cell or one program, and how that is gathered.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "debug/thread_trace.hpp"
#include "grading/grade.hpp"
#include "page/fragments.hpp"
#include "page/trace.hpp"

namespace workbook::page {

struct Section {
  CellResult result;  ///< Its hidden cases are concealed.
  bool is_program = false;
  std::map<std::string, std::string> sources;          ///< By the name that findings give the file.
  std::string lesson;                                  ///< Markdown.
  std::map<std::string, std::string> lesson_pictures;  ///< data: URIs, by address in the lesson.

  /// The case that the counters, the outputs and the trace are of. Never a hidden one.
  CaseResult watched;
  std::optional<Trace> trace;
  std::string why_no_trace;
  std::map<std::string, std::uint32_t> row_lengths;  ///< Of the arrays that have rows, by name.
  std::vector<debug::ThreadTrace> steps;             ///< Of a few threads of that case.
  bool has_only_steps = false;                       ///< As the page of `trace` has.
  MatrixCode matrices;
};

/// Runs one visible case again, to watch it. `options` are those that gave `result`.
Section checked_section(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                        CellResult result);

/// From a stored result alone, so it has no trace. Its file is under `source_root`, if anywhere.
Section stored_section(CellResult result, const std::filesystem::path& source_root);

/// `trace` is from the recorder that watched the run. `ending` says how it ended.
Section program_section(const ProgramResult& program, Trace trace, const std::string& ending = "");

}  // namespace workbook::page
