// What a task allows: its stated ranges, or else a careful guess from the cell's cases.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "course/case_plan.hpp"

namespace workbook::mutation {

class Domain {
 public:
  Domain(const Cell& cell, std::uint64_t seed);

  /// Values to try for a variable, ascending, given the other variables. None if it is fixed.
  std::vector<double> values_for(const std::string& variable, const Values& others) const;
  /// The greatest value that a case of the cell can give to the variable.
  double greatest(const std::string& variable) const { return *seen_.at(variable).rbegin(); }
  /// Other ways to fill an input in this case. None if its values have a structure.
  std::vector<Fill> fills_for(const Parameter& input, const CasePlan& plan) const;

 private:
  bool shapes_the_block(const std::string& variable) const;
  std::optional<FillRange> limits_of(const Parameter& input, const CasePlan& plan) const;

  const Cell& cell_;
  std::map<std::string, std::set<double>> seen_;  ///< For an input, the ends of its fills.
};

/// A number as an expression of a spec, with all its digits.
Expression literal(double value);

}  // namespace workbook::mutation
