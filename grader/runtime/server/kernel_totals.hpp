// All launches of one kernel, added up.
#pragma once

#include <cstdint>

#include "device/launch.hpp"

namespace workbook {

struct KernelTotals {
  LaunchRecord record;  ///< The first launch's shape, with the counters of all.
  std::uint64_t launches = 0;
};

void add_to_totals(KernelTotals& totals, const LaunchRecord& record);

}  // namespace workbook
