#include "grading/incentives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "grading/case_queue.hpp"
#include "grading/score.hpp"

namespace workbook {
namespace {

using Outcome = std::vector<CaseRun>;

bool breaks_a_rule(const CaseRun& run) {
  return std::ranges::any_of(run.rules,
                             [](const RuleOutcome& rule) { return !rule.breach.empty(); });
}

bool fails(const CaseRun& run) { return run.result.verdict != Verdict::pass; }

/// To give up on a case is to do there what the stub does.
class IncentiveCheck {
 public:
  IncentiveCheck(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options)
      : toolkit_(toolkit),
        cell_(cell),
        options_(options),
        reference_(cell),
        stub_(run(cell.stub)) {}

  std::optional<std::string> warning;  ///< The first that is found.

  /// A rule that holds in some cases only makes those the hard part. Of any other, the largest case
  /// is taken for that, unless mistakes show where it is broken.
  void weigh_rules(bool has_evidence) {
    const auto largest = std::ranges::max_element(stub_, {}, &CaseRun::bytes);
    for (std::size_t index = 0; index < cell_.rules.size(); ++index) {
      const Rule& rule = cell_.rules[index];
      if (rule.points || (!rule.when && (has_evidence || rule.kind != Rule::Kind::measure)))
        continue;
      Outcome honest = stub_;
      for (std::size_t i = 0; i < honest.size(); ++i) {
        CaseRun& each = honest[i];
        const bool hard = rule.when ? each.rules[index].applies : &stub_[i] == &*largest;
        each.result.verdict = hard ? Verdict::fail : Verdict::pass;
        each.result.findings.assign(hard ? 1 : 0, {.kind = FindingKind::rule});
        for (RuleOutcome& outcome : each.rules) outcome.breach.clear();
      }
      weigh(honest, fmt::format("an answer that is right, but breaks rule {} {},", index + 1,
                                rule.when ? "where " + rule.when.text : "in the largest case"));
    }
  }

  void weigh_mistakes(const std::vector<Mistake>& mistakes, bool all) {
    std::optional<std::pair<double, std::string>> shortcut, slip;
    for (const Mistake& mistake : mistakes) {
      if (warning || (!all && !mistake.draws_rule)) continue;
      const Outcome outcome = run(mistake.file);
      const std::pair scored(points(outcome), mistake.file.filename().string());
      weigh(outcome, scored.second);
      const bool keeps_rules = std::ranges::none_of(outcome, breaks_a_rule),
                 right = std::ranges::none_of(outcome, fails);
      if (right && !keeps_rules) shortcut = std::min(shortcut.value_or(scored), scored);
      if (!right && keeps_rules && scored.first > 0) slip = std::max(slip.value_or(scored), scored);
    }
    if (warning || !shortcut || !slip || shortcut->first <= slip->first) return;
    warning = fmt::format(
        "giving up pays: {} keeps every rule, slips, and earns {} of {}, but {} skips "
        "a rule and earns {}. Give the rules more points",
        slip->second, format_number(slip->first), format_number(cell_.max_points), shortcut->second,
        format_number(shortcut->first));
  }

 private:
  /// Empty if it does not compile, which other checks report.
  Outcome run(const std::filesystem::path& file) const {
    GradeOptions options = options_;
    options.file = file;
    if (!exists(file)) return {};
    const CompiledSource compiled(toolkit_, cell_, compile_request(cell_, options));
    if (!compiled.program.ok()) return {};
    return run_cases({cell_, reference_, compiled, options}, *options.backends.checking);
  }

  double points(const Outcome& outcome) const {
    return outcome.empty() ? 0 : score_of(cell_, outcome, DeviceKind::sim).points;
  }

  void weigh(const Outcome& honest, const std::string& who) {
    if (warning || honest.size() != stub_.size()) return;
    Outcome resigned = honest;
    for (std::size_t i = 0; i < honest.size(); ++i) {
      if (fails(honest[i]) && fails(stub_[i])) resigned[i] = stub_[i];
    }
    if (points(resigned) <= points(honest)) return;
    warning = fmt::format(
        "giving up pays: {} earns {} of {}, and would earn {} by doing nothing in the "
        "cases that it fails. Give the rule `points`, or those cases more `weight`",
        who, format_number(points(honest)), format_number(cell_.max_points),
        format_number(points(resigned)));
  }

  const Toolkit& toolkit_;
  const Cell& cell_;
  const GradeOptions& options_;
  Reference reference_;
  Outcome stub_;
};

}  // namespace

std::optional<std::string> bad_incentive(const Toolkit& toolkit, const Cell& cell,
                                         const GradeOptions& options,
                                         const std::vector<Mistake>& mistakes) {
  if (cell.rules.empty()) return std::nullopt;
  IncentiveCheck check(toolkit, cell, options);
  check.weigh_rules(std::ranges::any_of(mistakes, &Mistake::draws_rule));
  check.weigh_mistakes(mistakes, std::ranges::any_of(cell.rules, [](const Rule& rule) {
                         return rule.points.has_value();
                       }));
  return check.warning;
}

}  // namespace workbook
