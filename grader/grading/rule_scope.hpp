// Gives values to the names in rules and traps: the case's variables, and the measures of its run.
#pragma once

#include <string>
#include <vector>

#include "course/expression.hpp"
#include "course/measures.hpp"

namespace workbook {

struct RuleScope {
  const Values& variables;
  Measured measured;

  double operator()(const std::string& name) const {
    const auto variable = variables.find(name);
    return variable != variables.end() ? variable->second : measure(name, measured);
  }

  /// An absent condition holds, and one that divides by zero does not.
  bool holds(const Expression& condition) const {
    try {
      return !condition || evaluate(condition, *this) != 0;
    } catch (const NoFiniteResult&) {
      return false;
    }
  }

  /// Whether any of the expressions has a measure that a GPU does not report.
  bool needs_simulator(const std::vector<Expression>& expressions) const {
    for (const Expression& expression : expressions) {
      for (const std::string& name : expression.names) {
        if (!variables.contains(name) && needs_counters(name)) return true;
      }
    }
    return false;
  }
};

}  // namespace workbook
