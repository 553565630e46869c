// The sim device: runs PTX on the CPU, a warp at a time, and checks every access.
#pragma once

#include <cstdint>
#include <memory>

#include "device/device.hpp"
#include "sim/base/fast_paths.hpp"

namespace workbook::sim {

struct Limits {
  std::uint64_t memory_bytes = std::uint64_t{2} << 30;
};

/// On, unless WORKBOOK_FAST_PATHS is "off".
FastPaths usual_fast_paths();

/// Simulators share nothing, so each thread may have its own.
std::unique_ptr<Device> make_simulator(const Limits& limits = {},
                                       FastPaths fast_paths = usual_fast_paths());

}  // namespace workbook::sim
