// The sim device: runs PTX on the CPU, a warp at a time, and checks every access.
#pragma once

#include <memory>

#include "device/device.hpp"
#include "sim/base/fast_paths.hpp"
#include "sim/machine/settings.hpp"

namespace workbook::sim {

/// On, unless WORKBOOK_FAST_PATHS is "off".
FastPaths usual_fast_paths();

/// Simulators share nothing, so each thread may have its own.
std::unique_ptr<Device> make_simulator(const Settings& settings = {},
                                       FastPaths fast_paths = usual_fast_paths());

}  // namespace workbook::sim
