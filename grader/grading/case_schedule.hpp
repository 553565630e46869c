// Runs a cell's cases, on all cores or on the GPU in turn, with results in the spec's order.
#pragma once

#include <vector>

#include "grading/case_run.hpp"
#include "grading/grade.hpp"
#include "grading/reference.hpp"

namespace workbook {

struct Attempt {
  const Cell& cell;
  const Reference& reference;
  const Answer& answer;
  const GradeOptions& options;
};

/// The cases that the options select for this device. Throws Error for an unknown `only_case`.
std::vector<const Case*> chosen_cases(const Cell& cell, const GradeOptions& options,
                                      DeviceKind device);

/// Only the case that is likely to be reported keeps its output maps.
std::vector<CaseRun> run_cases(const Attempt& attempt, DeviceKind device);

}  // namespace workbook
