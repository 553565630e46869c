// Puts a race into words: both accesses, and what would order them.
#pragma once

#include "device/probe.hpp"
#include "sim/program/sites.hpp"
#include "sim/race/detector.hpp"

namespace workbook::sim {

/// Whether the launch has read a flag, a lock or a ticket in global memory.
enum class Signalling : std::uint8_t { none, some, with_block_fences };

Finding race_finding(const Race& race, const Array& array, std::uint32_t access_bytes,
                     const Sites& sites, const StreamHistory& history,
                     Signalling signalling = Signalling::none);

}  // namespace workbook::sim
