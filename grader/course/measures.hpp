// The measures that rules may use, such as `blocks` or `max.barriers`. Add one in measures.cpp.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/device.hpp"

namespace workbook {

/// Accesses to one array, by lane.
struct Traffic {
  std::uint64_t loads = 0, stores = 0, atomics = 0;
};

struct MeasuredLaunch {
  LaunchRecord record;
  KernelInfo kernel;
  std::map<std::string, Traffic> traffic;  ///< By parameter.
};

struct Measured {
  std::span<const MeasuredLaunch> launches;
  std::uint64_t leaked_allocations = 0;
};

/// Every measure's name, with and without a prefix, for a cell that has these arrays.
std::vector<std::string> measure_names(const std::vector<std::string>& arrays);

/// Whether the measure needs the simulator, since a GPU does not report it.
bool needs_counters(const std::string& name);
/// Whether it counts the accesses to one array.
bool is_traffic(const std::string& name);

/// `name` is one of `measure_names`.
double measure(const std::string& name, const Measured& measured);

}  // namespace workbook
