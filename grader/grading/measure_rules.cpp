#include "grading/measure_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "text/strings.hpp"

namespace workbook {
namespace {

/// The busiest line of the first measure in the expression that is counted by line.
SourceLine line_to_blame(const Expression& expression, const RuleScope& scope) {
  std::vector<std::string> names = expression.names;
  std::ranges::sort(names, {}, [&](const std::string& name) { return expression.text.find(name); });
  for (const std::string& name : names) {
    if (scope.variables.contains(name)) continue;
    if (SourceLine where = busiest_line(name, scope.measured); where.line != 0) return where;
  }
  return {};
}

/// A ratio with nothing below the line, such as sectors a request with no request, counts as 0.
double value_or_zero(const Expression& expression, const RuleScope& scope) {
  try {
    return evaluate(expression, scope);
  } catch (const NoFiniteResult&) {
    return 0;
  }
}

/// As in " (196608 against 15360)", for one comparison with a side that has to be worked out.
std::string sides_text(const Expression& condition, const RuleScope& scope) {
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

}  // namespace

std::optional<Finding> check_limits(const Rule& rule, const RuleScope& scope) {
  const double value = value_or_zero(rule.expression, scope);
  const bool too_many = rule.at_most && value > value_or_zero(rule.at_most, scope);
  const bool too_few = rule.at_least && value < value_or_zero(rule.at_least, scope);
  if (!too_many && !too_few) return std::nullopt;
  double limit = value_or_zero(too_many ? rule.at_most : rule.at_least, scope);
  if (value == std::floor(value)) limit = too_many ? std::floor(limit) : std::ceil(limit);
  const char* demand = too_many ? "may be at most" : "must be at least";
  if (rule.at_least.text == rule.at_most.text || (too_many && limit == 0)) demand = "must be";
  return Finding{.kind = FindingKind::rule,
                 .where = too_many ? line_to_blame(rule.expression, scope) : SourceLine{},
                 .message = fmt::format("the number of {} is {}, and {} {}", rule.counts,
                                        format_number(value), demand, format_number(limit))};
}

std::optional<Finding> check_condition(const Expression& condition, const RuleScope& scope) {
  if (scope.holds(condition)) return std::nullopt;
  std::vector<std::string> names = condition.names;
  std::stable_partition(names.begin(), names.end(),
                        [&](const std::string& name) { return !scope.variables.contains(name); });
  for (std::string& name : names) name = fmt::format("{} = {}", name, format_number(scope(name)));
  return Finding{.kind = FindingKind::rule,
                 .where = line_to_blame(condition, scope),
                 .message = fmt::format("this cell needs {}, but {}{}", condition.text,
                                        join(names, ", "), sides_text(condition, scope))};
}

}  // namespace workbook
