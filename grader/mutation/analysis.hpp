// Mutation analysis of a cell: grades each mutant of the model answer, and tries those that pass
// on wider inputs. docs/authoring.md describes it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grading/grade.hpp"

namespace workbook::mutation {

enum class Fate {
  not_compiled,
  equivalent,  ///< It compiles to the model answer's own code.
  killed,      ///< It fails a case of the cell.
  survived,    ///< It passes those, and the wider cases too.
  missed,      ///< It passes the cell, and a wider case shows that it is wrong.
};

struct MutantResult {
  std::string name;
  int line = 0;
  Fate fate = Fate::not_compiled;
  std::string reason;        ///< The record's, for one that survived; empty if there is none.
  std::string lacking_case;  ///< For one that was missed, as an item of the spec's `cases`.
  std::string entry;         ///< The one that lacks it, in a cell of several.
  std::string failure;       ///< What it draws in that case.
};

struct Analysis {
  std::vector<MutantResult> mutants;
  std::vector<std::string> outdated;  ///< Recorded survivors that are killed, or no longer made.

  std::size_t count(Fate fate) const;
};

/// Of a cell whose right answers pass with `options`. The caller has no other threads. Throws
/// Error for a bad record of survivors, and as grading does.
Analysis analyse(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options);

/// Empty if `analyse` takes the cell.
std::string why_no_mutants(const Cell& cell);

}  // namespace workbook::mutation
