// Grades one source file as one cell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "course/cell.hpp"
#include "grading/backend.hpp"
#include "grading/result.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

struct GradeOptions {
  std::filesystem::path file;  ///< Empty: the cell's exercise, which is not started if missing.
  std::string shown_as;        ///< The file's name in findings. Empty: its path from here.
  /// The answer whose further files stand in for those that this one lacks. Empty: the stub.
  std::filesystem::path base;
  std::filesystem::path root;  ///< As in CompileRequest.
  Backends backends;           ///< Needed to run anything: see backends/backends.hpp.
  std::uint64_t seed = 1;
  std::optional<std::string> only_case;  ///< Throws Error, naming the nearest, if there is none.
  bool hidden_cases = true;              ///< Run them, where the course has them.
  bool sandboxed = false;
  unsigned threads = 0;  ///< For the cases. 0: all cores.
  bool output_maps =
      true;  ///< Fill in the reported case's `outputs`, when it failed or was asked for.
  bool run_stub = false;  ///< Run the stub too, instead of calling it not started.
  /// Cases then run smallest first, and no more start once this holds for one.
  std::function<bool(const CaseResult&)> stop_when;
};

/// What is wrong with the source is in the result. A bad spec or reference, or a failure of the
/// machine, is thrown as Error. Safe on many threads at once.
CellResult grade_cell(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options);

/// Grades the cells side by side, each with its own options, and calls `take` with each index and
/// result in order, one call at a time.
void grade_cells(const Toolkit& toolkit, const std::vector<Cell>& cells,
                 std::vector<GradeOptions> options,
                 const std::function<void(std::size_t, CellResult)>& take);

/// Runs one case again on the checking backend, shown to `observer` if there is one, and always
/// fills in its `outputs`. Arrays have their parameters' names. Throws Error if the file does not
/// compile.
CaseResult observe_case(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                        const std::string& case_name, Variation variation, Probe* observer);

/// Whether the answer `source` differs from the cell's stub in comments and spacing alone. Needs no
/// compiler.
bool is_untouched(const Cell& cell, const std::filesystem::path& source);

/// The function that the cell grades, which can print its signature.
Entry entry_of(const Cell& cell);

/// How `grade_cell` compiles the answer for one of `Cell::gradable`.
CompileRequest compile_request(const Cell& cell, const GradeOptions& options);

}  // namespace workbook
