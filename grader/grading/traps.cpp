#include "grading/traps.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "grading/inputs.hpp"
#include "grading/output_findings.hpp"
#include "grading/program_files.hpp"
#include "grading/reference.hpp"
#include "grading/rule_scope.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

/// The same arrays, and what the reference makes of them with the trap's variables changed.
/// Nothing if the change makes no sense for this case, as when it leads outside an array.
std::optional<Workload> mistaken_workload(const Workload& right, const Trap& trap,
                                          const RuleScope& scope) try {
  Workload mistaken{.cell = right.cell, .plan = right.plan};
  for (const auto& [name, value] : trap.as_if) mistaken.plan.values[name] = evaluate(value, scope);
  for (std::size_t i = 0; i < right.inputs.size(); ++i) {
    const Parameter& parameter = right.cell->parameters[i];
    if (parameter.is_variable()) {
      const auto [least, most] = range_of(parameter.type.fields[0].scalar);
      const double value = mistaken.plan.values.at(parameter.name);
      if (value < least || value > most) return std::nullopt;
    }
    mistaken.inputs.push_back(make_input(parameter, right.plan.shapes[i],
                                         parameter.is_variable() ? mistaken.plan : right.plan));
  }
  right.reference->complete(mistaken, Coverage::all);
  return mistaken;
} catch (const Error&) {
  return std::nullopt;
}

bool results_match(const Workload& workload, Harness& harness, const EntryRun& run) {
  if (!workload.cell->checker.empty()) return false;
  if (workload.cell->program) return file_findings(workload, run.files).empty();
  for (std::size_t i = 0; i < workload.inputs.size(); ++i) {
    if (workload.cell->parameters[i].is_output() &&
        !Comparison(workload, i, harness.final_array(i)).passed())
      return false;
  }
  return !printed_finding(workload, run.printed);
}

/// After any other error, the values that came out are no evidence.
bool only_results_are_wrong(const std::vector<Finding>& findings) {
  return std::ranges::all_of(findings, [](const Finding& finding) {
    return finding.severity != Severity::error || finding.kind == FindingKind::wrong_output ||
           finding.kind == FindingKind::rule;
  });
}

bool is_described_by(const Trap& trap, const Finding& finding) {
  return finding.severity == Severity::error && finding.kind == trap.finding &&
         std::ranges::all_of(trap.says, [&](const std::string& words) {
           return finding.message.find(words) != std::string::npos;
         });
}

}  // namespace

TrapEvidence gather_trap_evidence(const Workload& workload, Harness& harness, const EntryRun& run,
                                  bool counted, const std::vector<Finding>& findings) {
  Values variables = workload.plan.values;
  const RuleScope scope{variables, harness.measured(run)};
  TrapEvidence evidence;
  for (const Trap& trap : workload.cell->traps) {
    const auto finding = std::ranges::find_if(findings, [&](const Finding& each) {
      variables[kFindingIndex] = each.element ? static_cast<double>(each.element->index) : -1;
      variables[kFindingLength] = each.element ? static_cast<double>(each.element->length) : -1;
      return is_described_by(trap, each) &&
             (counted || !scope.needs_simulator(trap.expressions())) && scope.holds(trap.when);
    });
    if (finding == findings.end()) continue;
    if (!trap.as_if.empty()) {
      if (!run.finished || !only_results_are_wrong(findings)) continue;
      const std::optional<Workload> mistaken = mistaken_workload(workload, trap, scope);
      if (!mistaken) continue;
      if (!results_match(*mistaken, harness, run)) {
        evidence.contradicted.insert(&trap);
        continue;
      }
    }
    evidence.matches.push_back({&trap, finding->message, fill_in(trap.advice, scope)});
  }
  return evidence;
}

void explain_traps(const TrapEvidence& evidence, const std::set<const Trap*>& contradicted,
                   std::vector<Finding>& findings) {
  std::set<const Finding*> explained;
  for (const TrapEvidence::Match& match : evidence.matches) {
    const auto finding = std::ranges::find(findings, match.message, &Finding::message);
    if (finding == findings.end() || contradicted.contains(match.trap)) continue;
    if (explained.insert(&*finding).second) finding->advice = match.advice;
  }
  // With the cause known, a guess from the pattern of wrong values would only distract.
  for (Finding& finding : findings) {
    if (finding.kind == FindingKind::wrong_output && !explained.empty() &&
        !explained.contains(&finding))
      finding.advice.clear();
  }
}

}  // namespace workbook
