#include "grading/rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grading/writer_rules.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

/// The case's variables, and the measures of some of its launches.
struct Scope {
  const Values& variables;
  Measured measured;

  double operator()(const std::string& name) const {
    const auto variable = variables.find(name);
    return variable != variables.end() ? variable->second : measure(name, measured);
  }

  bool holds(const Expression& condition) const {
    try {
      return !condition || evaluate(condition, *this) != 0;
    } catch (const NoFiniteResult&) {
      return false;
    }
  }
};

bool uses_counters(const std::vector<Expression>& expressions, const Values& variables) {
  return std::any_of(expressions.begin(), expressions.end(), [&](const Expression& expression) {
    return std::any_of(
        expression.names.begin(), expression.names.end(),
        [&](const std::string& name) { return !variables.contains(name) && needs_counters(name); });
  });
}

/// The line that adds most to the condition's counter; the one named first, if it has several.
SourceLine busiest_line(const Expression& condition, const Measured& measured) {
  const CounterField* counter = nullptr;
  for (const CounterField& field : kCounterFields) {
    const std::size_t first =
        counter == nullptr ? std::string::npos : condition.text.find(counter->name);
    if (condition.text.find(field.name) < first) counter = &field;
  }
  std::map<SourceLine, std::uint64_t> totals;
  SourceLine busiest;
  for (const MeasuredLaunch& launch : measured.launches) {
    for (const LineCounters& line : launch.record.lines) {
      if (counter == nullptr || line.where.line == 0) continue;
      totals[line.where] += line.counters.*counter->member;
      if (totals[line.where] > totals[busiest]) busiest = line.where;
    }
  }
  return busiest;
}

/// As in " (196608 against 15360)", for one comparison with a side that has to be worked out.
std::string sides_text(const Expression& condition, const Scope& scope) {
  const std::string& text = condition.text;
  const std::size_t start = text.find_first_of("<>=!"), end = text.find_first_not_of("<>=!", start);
  if (end == std::string::npos || text.find_first_of("&|?%") != std::string::npos ||
      text.find_first_of("<>=!", end) != std::string::npos) {
    return "";
  }
  const std::string left(trim(text.substr(0, start))), right(trim(text.substr(end)));
  const bool in_brackets =
      std::count(left.begin(), left.end(), '(') != std::count(left.begin(), left.end(), ')');
  if (left.empty() || in_brackets || (left + right).find_first_of("+-*/^(") == std::string::npos)
    return "";
  return fill_in(
      parse_text_template(fmt::format(" ({{{}}} against {{{}}})", left, right), condition.origin),
      scope);
}

std::optional<Finding> check_condition(const Expression& condition, const Scope& scope) {
  if (scope.holds(condition)) return std::nullopt;
  std::vector<std::string> names = condition.names;
  std::stable_partition(names.begin(), names.end(),
                        [&](const std::string& name) { return !scope.variables.contains(name); });
  for (std::string& name : names) name = fmt::format("{} = {}", name, format_number(scope(name)));
  return Finding{.kind = FindingKind::rule,
                 .where = busiest_line(condition, scope.measured),
                 .message = fmt::format("this cell needs {}, but {}{}", condition.text,
                                        join(names, ", "), sides_text(condition, scope))};
}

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
                                   const Scope& scope) {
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

std::optional<Finding> check_in_scope(const Rule& rule, const RunEvidence& run,
                                      const Scope& scope) {
  if (rule.is_on_source()) return check_words(rule, run.source_tokens);
  if (!rule.is_on_writers()) return check_condition(rule.expression, scope);
  for (const ArrayEvidence& array : run.arrays) {
    if (std::find(rule.outputs.begin(), rule.outputs.end(), array.stores.name) ==
        rule.outputs.end())
      continue;
    if (auto finding = check_array(rule, array, scope)) return finding;
  }
  return std::nullopt;
}

std::optional<Finding> check_rule(const Rule& rule, const RunEvidence& run) {
  const std::span<const MeasuredLaunch> launches = run.measured.launches;
  for (std::size_t i = 0; i < (rule.per_launch ? launches.size() : 1); ++i) {
    Scope scope{run.workload.plan.values, run.measured};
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

}  // namespace

void apply_rules(const RunEvidence& run, CaseResult& result) {
  const Values& variables = run.workload.plan.values;
  // An access that faults is not counted, so after a fault a rule on counters would mislead.
  const bool faulted = has_error(result.findings, FindingKind::out_of_bounds) ||
                       has_error(result.findings, FindingKind::invalid_pointer);
  for (const Rule& rule : run.workload.cell->rules) {
    if (faulted && uses_counters({rule.expression}, variables)) continue;
    if (!run.counted && (rule.is_on_writers() || uses_counters(rule.expressions(), variables))) {
      const std::string name = rule.is_on_writers() ? "which threads write which elements"
                                                    : "the rule " + rule.expression.text;
      if (std::find(result.not_checked.begin(), result.not_checked.end(), name) ==
          result.not_checked.end()) {
        result.not_checked.push_back(name);
      }
    } else if (auto finding = check_rule(rule, run)) {
      result.findings.push_back(std::move(*finding));
    }
  }
  const Scope scope{variables, run.measured};
  for (const Remark& remark : run.workload.cell->remarks) {
    std::vector<Expression> expressions = expressions_in(remark.text);
    expressions.push_back(remark.when);
    if ((run.counted || !uses_counters(expressions, variables)) && scope.holds(remark.when)) {
      result.remarks.push_back(fill_in(remark.text, scope));
    }
  }
}

}  // namespace workbook
