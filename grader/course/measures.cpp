#include "course/measures.hpp"

#include <algorithm>
#include <numeric>
#include <string_view>

namespace workbook {
namespace {

std::uint64_t warps_of(const MeasuredLaunch& launch) {
  return launch.record.grid.count() * ((launch.record.block.count() + kWarpSize - 1) / kWarpSize);
}

std::uint64_t threads_of(const MeasuredLaunch& launch) {
  return launch.record.grid.count() * launch.record.block.count();
}

/// A measure that needs no counters. Every counter in device/counters.hpp is a measure too.
struct ShapeMeasure {
  std::string_view name;
  std::string_view usual_prefix;
  std::uint64_t (*of)(const MeasuredLaunch&);
};

// clang-format off
constexpr ShapeMeasure kShapeMeasures[] = {
  {"launches",      "total", [](const auto&) -> std::uint64_t { return 1; }},
  {"blocks",        "total", [](const auto& l) { return l.record.grid.count(); }},
  {"threads",       "total", threads_of},
  {"warps",         "total", warps_of},
  {"wasted_lanes",  "total", [](const auto& l) { return warps_of(l) * kWarpSize - threads_of(l); }},
  {"block_threads", "max",   [](const auto& l) { return l.record.block.count(); }},
  {"block_x",       "max",   [](const auto& l) -> std::uint64_t { return l.record.block.x; }},
  {"block_y",       "max",   [](const auto& l) -> std::uint64_t { return l.record.block.y; }},
  {"block_z",       "max",   [](const auto& l) -> std::uint64_t { return l.record.block.z; }},
  {"grid_x",        "max",   [](const auto& l) -> std::uint64_t { return l.record.grid.x; }},
  {"grid_y",        "max",   [](const auto& l) -> std::uint64_t { return l.record.grid.y; }},
  {"grid_z",        "max",   [](const auto& l) -> std::uint64_t { return l.record.grid.z; }},
  {"launch_bounds", "max",   [](const auto& l) -> std::uint64_t { return l.kernel.max_threads; }},
  {"local_bytes",   "max",   [](const auto& l) -> std::uint64_t { return l.kernel.local_bytes; }},
  {"static_shared_bytes",  "max", [](const auto& l) { return l.record.static_shared_bytes; }},
  {"dynamic_shared_bytes", "max", [](const auto& l) { return l.record.dynamic_shared_bytes; }},
};
// clang-format on

struct TrafficMeasure {
  std::string_view suffix;
  std::uint64_t Traffic::*member;
};

constexpr TrafficMeasure kTrafficMeasures[] = {
    {".loads", &Traffic::loads}, {".stores", &Traffic::stores}, {".atomics", &Traffic::atomics}};

constexpr std::string_view kLeaks = "leaked_allocations";
constexpr std::string_view kLaunchPrefixes[] = {"first", "last", "min", "max", "total"};

const TrafficMeasure* traffic_measure(const std::string& name) {
  for (const TrafficMeasure& known : kTrafficMeasures) {
    if (name.ends_with(known.suffix)) return &known;
  }
  return nullptr;
}

const ShapeMeasure* shape_measure(const std::string& name) {
  for (const ShapeMeasure& known : kShapeMeasures) {
    if (name == known.name) return &known;
  }
  return nullptr;
}

struct PrefixedName {
  std::string prefix, name;
};

PrefixedName split_prefix(const std::string& name) {
  // An array may be called "total", so that "total.stores" has no prefix.
  const std::size_t dot = name.find('.');
  const bool prefixed = dot != (is_traffic(name) ? name.rfind('.') : std::string::npos);
  if (prefixed) return {name.substr(0, dot), name.substr(dot + 1)};
  const ShapeMeasure* shape = shape_measure(name);
  return {std::string(shape == nullptr ? "total" : shape->usual_prefix), name};
}

std::uint64_t measure_launch(const std::string& name, const MeasuredLaunch& launch) {
  if (const ShapeMeasure* shape = shape_measure(name)) return shape->of(launch);
  if (const TrafficMeasure* traffic = traffic_measure(name)) {
    const auto found = launch.traffic.find(name.substr(0, name.size() - traffic->suffix.size()));
    return found == launch.traffic.end() ? 0 : found->second.*traffic->member;
  }
  for (const CounterField& field : kCounterFields) {
    if (name == field.name && launch.record.counters) return *launch.record.counters.*field.member;
  }
  return 0;
}

}  // namespace

std::vector<std::string> measure_names(const std::vector<std::string>& arrays) {
  std::vector<std::string> names;
  for (const ShapeMeasure& known : kShapeMeasures) names.emplace_back(known.name);
  for (const CounterField& field : kCounterFields) names.emplace_back(field.name);
  for (const std::string& array : arrays) {
    for (const TrafficMeasure& known : kTrafficMeasures)
      names.push_back(array + std::string(known.suffix));
  }
  const std::size_t bare = names.size();
  for (const std::string_view prefix : kLaunchPrefixes) {
    for (std::size_t i = 0; i < bare; ++i) names.push_back(std::string(prefix) + "." + names[i]);
  }
  names.emplace_back(kLeaks);
  return names;
}

bool is_traffic(const std::string& name) { return traffic_measure(name) != nullptr; }

bool needs_counters(const std::string& name) {
  return name != kLeaks && shape_measure(split_prefix(name).name) == nullptr;
}

double measure(const std::string& name, const Measured& measured) {
  if (name == kLeaks) return static_cast<double>(measured.leaked_allocations);
  const auto [prefix, bare] = split_prefix(name);
  std::vector<double> values;
  for (const MeasuredLaunch& launch : measured.launches) {
    values.push_back(static_cast<double>(measure_launch(bare, launch)));
  }
  if (values.empty()) return 0;
  if (prefix == "first") return values.front();
  if (prefix == "last") return values.back();
  if (prefix == "min") return *std::min_element(values.begin(), values.end());
  if (prefix == "max") return *std::max_element(values.begin(), values.end());
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace workbook
