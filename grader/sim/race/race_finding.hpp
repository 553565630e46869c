// Puts a race into words: both accesses, and what would order them.
#pragma once

#include "device/probe.hpp"
#include "sim/program/sites.hpp"
#include "sim/race/detector.hpp"

namespace workbook::sim {

Finding race_finding(const Race& race, const Array& array, std::uint32_t access_bytes,
                     const Sites& sites, const StreamHistory& history);

}  // namespace workbook::sim
