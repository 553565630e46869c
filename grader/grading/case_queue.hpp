// Runs a cell's cases, side by side where the backend allows, with results in the spec's order.
#pragma once

#include <vector>

#include "grading/case_run.hpp"
#include "grading/grade.hpp"
#include "grading/reference.hpp"

namespace workbook {

struct GradingJob {
  const Cell& cell;
  const Reference& reference;
  const CompiledSource& compiled;
  const GradeOptions& options;
};

/// The cases that the options select for this backend. Throws Error for an unknown `only_case`.
std::vector<const Case*> chosen_cases(const Cell& cell, const GradeOptions& options,
                                      const Backend& backend);

/// Only the case that is likely to be reported keeps its output maps.
std::vector<CaseRun> run_cases(const GradingJob& job, Backend& backend);

}  // namespace workbook
