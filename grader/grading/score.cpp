#include "grading/score.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace workbook {

Verdict verdict_of(const std::vector<CaseRun>& runs) {
  Verdict verdict = Verdict::pass;
  for (const CaseRun& run : runs) {
    // With a case that could not be run, the mark is not known.
    if (run.result.verdict == Verdict::unsupported) return Verdict::unsupported;
    if (run.result.verdict == Verdict::fail) verdict = Verdict::fail;
  }
  return verdict;
}

double points_of(const Cell& cell, const std::vector<CaseRun>& runs, DeviceKind deciding) {
  double total = 0, passed = 0;
  bool all_passed = true, computed_something = false, broke_rule = false;
  for (const CaseRun& run : runs) {
    const CaseResult& result = run.result;
    if (result.device != deciding) continue;
    if (cell.bug && has_error(result.findings, *cell.bug)) return 0;
    total += result.weight;
    broke_rule = broke_rule || has_error(result.findings, FindingKind::rule);
    all_passed = all_passed && result.verdict == Verdict::pass;
    if (result.verdict != Verdict::pass) continue;
    passed += result.weight;
    computed_something = computed_something || !run.trivial;
  }
  if (all_passed) return cell.max_points;
  if (!computed_something || total == 0) return 0;
  const double share = std::min(passed / total, broke_rule ? 0.5 : 1.0);
  // Down to a hundredth, so that a failure never shows full points.
  constexpr double kSlack = 1e-6;
  return std::floor(cell.max_points * share * 100 + kSlack) / 100;
}

bool shows_better(const CaseRun& a, const CaseRun& b) {
  const auto rank = [](const CaseRun& run) {
    return std::tuple(run.result.hidden, run.result.device, run.trivial, run.bytes);
  };
  return rank(a) < rank(b);
}

std::optional<std::size_t> case_to_report(const std::vector<CaseRun>& runs, bool asked_for) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].result.verdict != Verdict::pass && (!best || shows_better(runs[i], runs[*best])))
      best = i;
  }
  for (std::size_t i = 0; !best && i < runs.size(); ++i) {
    if (asked_for || (!runs[i].result.hidden && !runs[i].result.remarks.empty())) best = i;
  }
  return best;
}

}  // namespace workbook
