// Gives the findings of a graded cell their threads' variables, by running its failed cases again.
// Nothing else in a result changes, and hidden cases are left alone.
#pragma once

#include <vector>

#include "debug/thread_trace.hpp"
#include "grading/grade.hpp"

namespace workbook::debug {

/// `options` are those that gave `result`. Does nothing for a cell without such findings.
void explain_findings(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                      CellResult& result);

/// For a page: the steps of the threads that the case's findings name, and of the first thread.
std::vector<ThreadTrace> traces_of_case(const Toolkit& toolkit, const Cell& cell,
                                        const GradeOptions& options, CaseResult result);

}  // namespace workbook::debug
