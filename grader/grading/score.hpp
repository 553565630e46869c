// From the cases' results to the cell's: verdict, points, and the case to show.
#pragma once

#include <optional>
#include <vector>

#include "grading/case_run.hpp"

namespace workbook {

Verdict verdict_of(const std::vector<CaseRun>& runs);

/// The passing share of the weight of the cases on `deciding`; see docs/cell-spec.md.
double points_of(const Cell& cell, const std::vector<CaseRun>& runs, DeviceKind deciding);

/// Whether failed case `a` is a better one to show than failed case `b`.
bool shows_better(const CaseRun& a, const CaseRun& b);
/// The smallest that failed, else the one asked for, else the first with remarks.
std::optional<std::size_t> case_to_report(const std::vector<CaseRun>& runs, bool asked_for);

}  // namespace workbook
