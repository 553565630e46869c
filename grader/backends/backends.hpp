// The simulator and the GPU, as the backends that grading is handed.
#pragma once

#include "grading/backend.hpp"
#include "sim/machine/settings.hpp"

namespace workbook {

/// As in --device.
enum class Devices { sim, gpu, both };

Backends make_backends(Devices devices, const sim::Settings& settings = {});

}  // namespace workbook
