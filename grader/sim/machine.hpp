// What a simulator keeps from one launch to the next.
#pragma once

#include <cstdint>

#include "sim/checks/origins.hpp"
#include "sim/checks/sites.hpp"
#include "sim/checks/stream_history.hpp"
#include "sim/memory/global_memory.hpp"

namespace workbook::sim {

constexpr std::uint64_t kCyclesPerInstruction = 4;

struct Machine {
  GlobalMemory memory;
  StreamHistory history;
  Sites sites;
  Origins origins;
  std::uint64_t launches = 0;
  std::uint64_t clock = 0;  ///< In made-up cycles, for %clock.
  /// Whether the last launch changed global memory, or used what differs from launch to launch.
  bool launch_had_effect = false;
};

}  // namespace workbook::sim
