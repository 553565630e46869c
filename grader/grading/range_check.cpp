#include "grading/range_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "grading/reference.hpp"
#include "grading/scalars.hpp"

namespace workbook {
namespace {

/// How the values that one case gives to a name lie in its range.
struct RangeUse {
  std::optional<double> outside;  ///< One that the range does not allow.
  bool reaches_low = false, reaches_high = false;
};

bool range_allows(const FillRange& range, double value) {
  return value >= range.low && value <= range.high &&
         (range.step == 0 || std::fmod(value, range.step) == 0);
}

/// A random variable must fit at both ends of its draw, and reaches nothing for sure.
RangeUse variable_use(const Range& range, const Workload& workload) {
  const CasePlan& plan = workload.plan;
  if (!plan.values.contains(range.name)) return {};
  RangeUse use{.reaches_low = true, .reaches_high = true};
  for (const Draw draw : {Draw::lowest, Draw::seeded, Draw::highest}) {
    const Values values = resolve(plan.source->variables, plan.seed, draw);
    const FillRange allowed = evaluate_range(range, values);
    const double value = values.at(range.name);
    if (!range_allows(allowed, value)) use.outside = value;
    use.reaches_low = use.reaches_low && value == allowed.low;
    use.reaches_high = use.reaches_high && value == allowed.high;
  }
  return use;
}

double as_stored(double value, Scalar scalar) {
  if (!is_real(scalar)) return value;
  std::byte stored[sizeof(double)];
  store_scalar(stored, scalar, value);
  return load_scalar(stored, scalar);
}

RangeUse input_use(const Range& range, const Workload& workload, const Parameter& parameter) {
  const Bytes& bytes = workload.inputs[&parameter - workload.cell->parameters.data()];
  RangeUse use;
  for (const Field& field : parameter.type.fields) {
    FillRange allowed = evaluate_range(range, workload.plan.values);
    allowed.low = as_stored(allowed.low, field.scalar);
    allowed.high = as_stored(allowed.high, field.scalar);
    const double near = (allowed.high - allowed.low) / 100;
    for (std::size_t at = field.offset; at < bytes.size(); at += parameter.type.bytes) {
      const double value = load_scalar(&bytes[at], field.scalar);
      if (!range_allows(allowed, value)) use.outside = value;
      use.reaches_low = use.reaches_low || value <= allowed.low + near;
      use.reaches_high = use.reaches_high || value >= allowed.high - near;
    }
  }
  return use;
}

RangeUse range_use(const Range& range, const Workload& workload) {
  const Parameter* parameter = workload.cell->find_parameter(range.name);
  return parameter == nullptr || parameter->is_variable() ? variable_use(range, workload)
                                                          : input_use(range, workload, *parameter);
}

}  // namespace

FillRange evaluate_range(const Range& range, const Values& values) {
  const Lookup lookup = lookup_in(values);
  return {evaluate(range.low, lookup), evaluate(range.high, lookup),
          range.step ? evaluate(range.step, lookup) : 0};
}

bool is_in_ranges(const Workload& workload) {
  const std::vector<Range>& ranges = workload.cell->ranges;
  return std::none_of(ranges.begin(), ranges.end(), [&](const Range& range) {
    return range_use(range, workload).outside.has_value();
  });
}

std::vector<std::string> range_problems(const Cell& cell, std::uint64_t seed) {
  if (cell.ranges.empty()) return {};
  const Reference reference(cell);
  std::vector<std::string> problems;
  std::vector<RangeUse> totals(cell.ranges.size());
  for (const Case& each : cell.cases) {
    if (each.gpu_only) continue;
    const Workload workload = make_workload(cell, reference, each, seed);
    for (std::size_t i = 0; i < cell.ranges.size(); ++i) {
      const RangeUse use = range_use(cell.ranges[i], workload);
      totals[i].reaches_low = totals[i].reaches_low || use.reaches_low;
      totals[i].reaches_high = totals[i].reaches_high || use.reaches_high;
      if (!use.outside) continue;
      problems.push_back(fmt::format("in case \"{}\", {} can be {}, which is outside its range",
                                     each.name, cell.ranges[i].name, format_number(*use.outside)));
    }
  }
  for (std::size_t i = 0; i < cell.ranges.size(); ++i) {
    const Range& range = cell.ranges[i];
    const auto unreached = [&](const Expression& end) {
      problems.push_back(
          fmt::format("no case takes {} to {}, an end of its range", range.name, end.text));
    };
    if (!totals[i].reaches_low) unreached(range.low);
    if (!totals[i].reaches_high) unreached(range.high);
  }
  return problems;
}

}  // namespace workbook
