// The rules on measures: `measure` with its limits, and `require` with its condition.
#pragma once

#include <optional>

#include "course/rule.hpp"
#include "grading/rule_scope.hpp"

namespace workbook {

std::optional<Finding> check_limits(const Rule& rule, const RuleScope& scope);
std::optional<Finding> check_condition(const Expression& condition, const RuleScope& scope);

}  // namespace workbook
