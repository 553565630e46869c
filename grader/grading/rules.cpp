#include "grading/rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grading/code_rules.hpp"
#include "grading/measure_rules.hpp"
#include "grading/writer_rules.hpp"

namespace workbook {
namespace {

std::optional<Finding> check_words(const Rule& rule, std::span<const std::string> tokens) {
  for (const std::string& word : rule.words) {
    const bool used = std::find(tokens.begin(), tokens.end(), word) != tokens.end();
    if (used == (rule.kind == Rule::Kind::uses)) continue;
    return Finding{
        .kind = FindingKind::rule,
        .message = used ? fmt::format("the code uses {}, which this cell does not allow", word)
                        : fmt::format("the code does not use {}, which this cell asks for", word)};
  }
  return std::nullopt;
}

std::optional<Finding> check_array(const Rule& rule, const ArrayEvidence& array,
                                   const RuleScope& scope) {
  if (rule.kind == Rule::Kind::writer) {
    Formula writer(rule.expression, "i", scope);
    return check_writer(array, writer);
  }
  if (array.stores.writers.empty() && rule.kind == Rule::Kind::elements_per_thread)
    return std::nullopt;
  const auto most =
      static_cast<std::uint64_t>(std::clamp(evaluate(rule.expression, scope), 0.0, kLargestExact));
  return rule.kind == Rule::Kind::writers_per_element ? check_writers_per_element(array, most)
                                                      : check_elements_per_thread(array, most);
}

std::optional<Finding> check_arrays_of(const Rule& rule, const RunEvidence& run,
                                       const RuleScope& scope) {
  for (const ArrayEvidence& array : run.arrays) {
    if (std::find(rule.outputs.begin(), rule.outputs.end(), array.stores.name) ==
        rule.outputs.end())
      continue;
    if (auto finding = check_array(rule, array, scope)) return finding;
  }
  return std::nullopt;
}

std::optional<Finding> check_in_scope(const Rule& rule, const RunEvidence& run,
                                      const RuleScope& scope) {
  const std::span<const MeasuredLaunch> launches = scope.measured.launches;
  switch (rule.kind) {
    case Rule::Kind::require:
      return check_condition(rule.expression, scope);
    case Rule::Kind::measure:
      return check_limits(rule, scope);
    case Rule::Kind::writers_per_element:
    case Rule::Kind::elements_per_thread:
    case Rule::Kind::writer:
      return check_arrays_of(rule, run, scope);
    case Rule::Kind::uses:
    case Rule::Kind::avoids:
      return check_words(rule, run.source_tokens);
    case Rule::Kind::no_library:
      return check_no_library(rule.words, run.program, launches);
    case Rule::Kind::template_instances:
      return check_template_instances(static_cast<std::size_t>(evaluate(rule.expression, scope)),
                                      launches);
    case Rule::Kind::host_and_device:
      return check_host_and_device(rule.words.front(), run.program, launches, run.sandboxed);
    case Rule::Kind::computed_by:
      return run.check_computed_by_kernels();
  }
  return std::nullopt;
}

std::optional<Finding> check_rule(const Rule& rule, const RunEvidence& run) {
  const std::span<const MeasuredLaunch> launches = run.measured.launches;
  for (std::size_t i = 0; i < (rule.per_launch ? launches.size() : 1); ++i) {
    RuleScope scope{run.workload.plan.values, run.measured};
    if (rule.per_launch) scope.measured.launches = launches.subspan(i, 1);
    if (!scope.holds(rule.when)) continue;
    std::optional<Finding> finding = check_in_scope(rule, run, scope);
    if (!finding) continue;
    if (rule.per_launch && launches.size() > 1) {
      finding->message += fmt::format(" in launch {} ({})", i + 1, launches[i].record.kernel);
    }
    finding->advice = fill_in(rule.message, scope);
    return finding;
  }
  return std::nullopt;
}

/// What the report lists as not checked on a GPU. Empty if a GPU can check the rule.
std::string beyond_a_gpu(const Rule& rule, const RuleScope& scope) {
  if (rule.is_on_writers()) return "which threads write which elements";
  if (rule.kind == Rule::Kind::computed_by) return "that kernels compute the results";
  if (!scope.needs_simulator(rule.expressions())) return "";
  return rule.kind == Rule::Kind::measure ? "the number of " + rule.counts
                                          : "the rule " + rule.expression.text;
}

}  // namespace

std::vector<RuleOutcome> rules_that_apply(const Workload& workload, const Measured& measured) {
  std::vector<RuleOutcome> outcomes;
  for (const Rule& rule : workload.cell->rules) {
    RuleScope scope{workload.plan.values, measured};
    bool applies = scope.holds(rule.when);
    for (std::size_t i = 0; rule.per_launch && !applies && i < measured.launches.size(); ++i) {
      scope.measured.launches = measured.launches.subspan(i, 1);
      applies = scope.holds(rule.when);
    }
    outcomes.push_back({applies});
  }
  return outcomes;
}

void apply_rules(const RunEvidence& run, CaseResult& result, std::vector<RuleOutcome>& outcomes) {
  const RuleScope scope{run.workload.plan.values, run.measured};
  // An access that faults is not counted, so after a fault a rule on counters would mislead.
  const bool faulted = has_error(result.findings, FindingKind::out_of_bounds) ||
                       has_error(result.findings, FindingKind::invalid_pointer);
  // Where the results come from can be told only of results that are right.
  const bool failed = has_error(result.findings);
  for (const Rule& rule : run.workload.cell->rules) {
    if (faulted && scope.needs_simulator({rule.expression})) continue;
    if (failed && rule.kind == Rule::Kind::computed_by) continue;
    if (const std::string name = run.counted ? "" : beyond_a_gpu(rule, scope); !name.empty()) {
      if (std::find(result.not_checked.begin(), result.not_checked.end(), name) ==
          result.not_checked.end()) {
        result.not_checked.push_back(name);
      }
    } else if (auto finding = check_rule(rule, run)) {
      outcomes[&rule - run.workload.cell->rules.data()].breach = finding->message;
      if (rule.points) finding->severity = Severity::note;
      result.findings.push_back(std::move(*finding));
    }
  }
  for (const Remark& remark : run.workload.cell->remarks) {
    std::vector<Expression> expressions = expressions_in(remark.text);
    expressions.push_back(remark.when);
    if ((run.counted || !scope.needs_simulator(expressions)) && scope.holds(remark.when)) {
      result.remarks.push_back(fill_in(remark.text, scope));
    }
  }
}

}  // namespace workbook
