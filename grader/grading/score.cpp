#include "grading/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace workbook {
namespace {

using Runs = std::vector<const CaseRun*>;

bool has_passed(const CaseRun* run) { return run->result.verdict == Verdict::pass; }

double passing_share(const Runs& runs) {
  if (std::ranges::all_of(runs, has_passed)) return 1;
  double total = 0, passed = 0;
  for (const CaseRun* run : runs) {
    total += run->result.weight;
    if (has_passed(run)) passed += run->result.weight;
  }
  return total == 0 ? 0 : passed / total;
}

/// What the worst of its faults leaves an answer.
double most_share(const Cell& cell, const Runs& runs) {
  const auto any_draws = [&](FindingKind kind) {
    return std::ranges::any_of(
        runs, [&](const CaseRun* run) { return has_error(run->result.findings, kind); });
  };
  if (std::ranges::all_of(runs, has_passed)) return 1;
  const bool computed_something = std::ranges::any_of(
      runs, [](const CaseRun* run) { return has_passed(run) && !run->trivial; });
  if (!computed_something || (cell.bug && any_draws(*cell.bug))) return 0;
  return any_draws(FindingKind::rule) ? 0.5 : 1;
}

/// Down to a hundredth, so that a failure never shows full points.
double earned(double points, double share) {
  constexpr double kSlack = 1e-6;
  return share >= 1 ? points : std::floor(points * share * 100 + kSlack) / 100;
}

/// A rule earns nothing in a case that fails, or giving up would keep it. Nor does it without the
/// largest case, since small ones may keep it by any method.
Part rule_part(const Rule& rule, std::size_t index, const Runs& runs, double most) {
  Part part{Part::Kind::rule, rule.name, 0.0, rule.points.value_or(0)};
  Runs telling;
  const CaseRun* broken = nullptr;
  for (const CaseRun* run : runs) {
    const RuleOutcome& outcome = run->rules[index];
    if (outcome.applies && !run->trivial) telling.push_back(run);
    if (!outcome.breach.empty() && (broken == nullptr || shows_better(*run, *broken))) broken = run;
  }
  if (broken != nullptr) {
    part.detail =
        broken->result.hidden
            ? "broken in a hidden case"
            : fmt::format("{}, in case \"{}\"", broken->rules[index].breach, broken->result.name);
    return part;
  }
  if (telling.empty()) telling = runs;
  const auto largest = std::ranges::max_element(telling, {}, &CaseRun::bytes);
  const double share =
      largest == telling.end() || has_passed(*largest) ? std::min(passing_share(telling), most) : 0;
  part.points = earned(part.max_points, share);
  part.detail = share >= 1 ? "kept" : "not broken, but it earns points only as its cases pass";
  return part;
}

}  // namespace

Verdict verdict_of(const std::vector<CaseRun>& runs) {
  Verdict verdict = Verdict::pass;
  for (const CaseRun& run : runs) {
    // With a case that could not be run, the mark is not known.
    if (run.result.verdict == Verdict::unsupported) return Verdict::unsupported;
    if (run.result.verdict == Verdict::fail || lost_points_to_a_rule(run)) verdict = Verdict::fail;
  }
  return verdict;
}

bool lost_points_to_a_rule(const CaseRun& run) {
  return std::ranges::any_of(run.result.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::rule && finding.severity == Severity::note;
  });
}

Score score_of(const Cell& cell, const std::vector<CaseRun>& runs, DeviceKind deciding) {
  Runs counted;
  for (const CaseRun& run : runs) {
    if (run.result.device == deciding) counted.push_back(&run);
  }
  const double most = most_share(cell, counted);
  const auto passed = std::ranges::count_if(counted, has_passed);
  const double points = std::max(cell.case_points(), 0.0);
  Score score{
      .parts = {{Part::Kind::entry, "cases", earned(points, std::min(passing_share(counted), most)),
                 points, fmt::format("{} of {} passed", passed, counted.size())}}};
  for (std::size_t i = 0; i < cell.rules.size(); ++i) {
    if (cell.rules[i].points) score.parts.push_back(rule_part(cell.rules[i], i, counted, most));
  }
  for (const Part& part : score.parts) score.points += part.points.value_or(0);
  return score;
}

bool shows_better(const CaseRun& a, const CaseRun& b) {
  const auto rank = [](const CaseRun& run) {
    return std::tuple(run.result.hidden, run.result.device, run.trivial, run.bytes);
  };
  return rank(a) < rank(b);
}

std::optional<std::size_t> case_to_report(const std::vector<CaseRun>& runs, bool asked_for) {
  std::optional<std::size_t> best;
  const auto consider = [&](const auto& qualifies) {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (qualifies(runs[i]) && (!best || shows_better(runs[i], runs[*best]))) best = i;
    }
  };
  consider([](const CaseRun& run) { return run.result.verdict != Verdict::pass; });
  if (!best) consider(lost_points_to_a_rule);
  for (std::size_t i = 0; !best && i < runs.size(); ++i) {
    if (asked_for || (!runs[i].result.hidden && !runs[i].result.remarks.empty())) best = i;
  }
  return best;
}

}  // namespace workbook
