// From the cases' results to the cell's: verdict, points, and the case to show.
#pragma once

#include <optional>
#include <vector>

#include "grading/case_run.hpp"

namespace workbook {

Verdict verdict_of(const std::vector<CaseRun>& runs);

struct Score {
  double points = 0;
  /// For the cases, then for each rule that has points.
  std::vector<Part> parts;
};

/// Of one entry, from its cases on `deciding`, without the points for time; see docs/cell-spec.md.
Score score_of(const Cell& cell, const std::vector<CaseRun>& runs, DeviceKind deciding);

/// Whether it broke one of the rules that have points.
bool lost_points_to_a_rule(const CaseRun& run);

/// Whether failed case `a` is a better one to show than failed case `b`.
bool shows_better(const CaseRun& a, const CaseRun& b);
/// The smallest that failed, else the one asked for, else the first with remarks.
/// One that lost points to a rule comes next after those that failed.
std::optional<std::size_t> case_to_report(const std::vector<CaseRun>& runs, bool asked_for);

}  // namespace workbook
