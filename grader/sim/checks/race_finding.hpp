// Puts a race into words: both accesses, and what would order them.
#pragma once

#include "sim/checks/race.hpp"
#include "sim/checks/sites.hpp"

namespace workbook::sim {

class Warp;

/// For a race that an access by `warp` has met.
[[gnu::noinline]] void report_race(Warp& warp, const Array& array, std::uint32_t access_bytes,
                                   const Race& race);

Finding race_finding(const Race& race, const Array& array, std::uint32_t access_bytes,
                     const Sites& sites, const StreamHistory& history);

}  // namespace workbook::sim
