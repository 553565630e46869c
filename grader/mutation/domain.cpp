#include "mutation/domain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grading/range_check.hpp"

namespace workbook::mutation {
namespace {

/// Around a warp, a usual block and the largest block; then past 16 bits and past 1024 blocks.
constexpr double kSizes[] = {0,   1,   2,    3,    7,    31,   32,    33,    64,     100,   255,
                             256, 257, 1023, 1024, 1025, 4099, 16387, 65539, 131331, 262403};
constexpr double kUnstatedLimit = 100'000;

bool is_whole(const Cell& cell, const std::string& name, const std::set<double>& seen) {
  if (const Parameter* parameter = cell.find_parameter(name))
    return !is_real(parameter->type.fields[0].scalar);
  return std::all_of(seen.begin(), seen.end(), [](double v) { return v == std::floor(v); });
}

std::set<double> candidates(const std::set<double>& seen, bool whole) {
  std::set<double> values;
  const double size = std::max(std::abs(*seen.begin()), std::abs(*seen.rbegin()));
  if (whole) {
    values.insert(std::begin(kSizes), std::end(kSizes));
  } else {
    values = {0, 1, size / 1000, size * 10, size * 1000};
  }
  if (*seen.begin() < 0) values.insert({-1, -2 * size - 1});
  return values;
}

}  // namespace

Expression literal(double value) { return parse_expression(fmt::format("{}", value), "mutants"); }

Domain::Domain(const Cell& cell, std::uint64_t seed) : cell_(cell) {
  for (const Case& each : cell.cases) {
    if (each.gpu_only) continue;
    for (const Draw draw : {Draw::lowest, Draw::seeded, Draw::highest}) {
      const CasePlan plan = plan_case(cell, each, seed, draw);
      for (const auto& [name, value] : plan.values) seen_[name].insert(value);
      for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
        const Parameter& input = cell.parameters[i];
        if (!input.is_filled() || input.is_variable() || plan.shapes[i].elements() == 0 ||
            plan.fill_of(input).values)
          continue;
        const FillRange range = plan.range_of(input, input.type.fields[0].scalar);
        seen_[input.name].insert({range.low, range.high});
      }
    }
  }
}

bool Domain::shapes_the_block(const std::string& variable) const {
  return std::any_of(cell_.block.begin(), cell_.block.end(), [&](const Expression& side) {
    return std::find(side.names.begin(), side.names.end(), variable) != side.names.end();
  });
}

std::vector<double> Domain::values_for(const std::string& variable, const Values& others) const {
  const std::set<double>& seen = seen_.at(variable);
  std::set<double> values = candidates(seen, is_whole(cell_, variable, seen));
  if (const Range* stated = cell_.find_range(variable)) {
    const FillRange range = evaluate_range(*stated, others);
    std::set<double> inside = {range.low, range.high};
    values.insert({range.low + 1, range.high - 1});
    for (double value : values) {
      if (range.step > 0) value = std::ceil(value / range.step) * range.step;
      if (value > range.low && value < range.high) inside.insert(value);
    }
    return {inside.begin(), inside.end()};
  }
  // Tasks usually promise a block's shape, and whatever is neither passed nor ever changed.
  const bool promised =
      shapes_the_block(variable) || (seen.size() == 1 && cell_.find_parameter(variable) == nullptr);
  if (promised) values = seen;
  return {values.begin(), values.end()};
}

std::optional<FillRange> Domain::limits_of(const Parameter& input, const CasePlan& plan) const {
  if (const Range* stated = cell_.find_range(input.name))
    return evaluate_range(*stated, plan.values);
  const auto seen = seen_.find(input.name);
  // One value in all cases is a promise too, as of a counter that starts at zero.
  if (seen == seen_.end() || seen->second.size() == 1) return std::nullopt;
  const Scalar scalar = input.type.fields[0].scalar;
  // Integers that the spec bounds are usually indices or flags.
  if (!is_real(scalar) && input.fill.low) return plan.range_of(input, scalar);
  const auto [least, most] = range_of(scalar);
  const double lowest = *seen->second.begin();
  return FillRange{lowest < 0 ? std::max(least, -kUnstatedLimit) : lowest,
                   std::min(most, kUnstatedLimit), plan.range_of(input, scalar).step};
}

std::vector<Fill> Domain::fills_for(const Parameter& input, const CasePlan& plan) const {
  if (!input.is_filled() || input.is_variable() || plan.fill_of(input).values ||
      plan.fill_of(input).pattern != Fill::Pattern::any)
    return {};
  const std::optional<FillRange> limits = limits_of(input, plan);
  if (!limits) return {};
  const FillRange usual = plan.range_of(input, input.type.fields[0].scalar);
  const double low = limits->low, high = limits->high, width = usual.high - usual.low;

  std::vector<Fill> fills;
  const auto add = [&](double from, double to, Fill::Pattern pattern = Fill::Pattern::any) {
    from = std::max(from, low);
    to = std::min(to, high);
    if (from > to) return;
    fills.push_back({.low = literal(from),
                     .high = literal(to),
                     .step = plan.fill_of(input).step,
                     .pattern = pattern});
  };
  add(low, high);
  add(low, low + width);
  add(high - width, high);
  add(high, high);
  add(0, 0);
  if (input.type.is_scalar()) add(low, high, Fill::Pattern::sorted);
  if (usual.step == 0) add(usual.low / 1000, usual.high / 1000);
  return fills;
}

}  // namespace workbook::mutation
