// The simulator and the GPU, as the backends that grading is handed.
#pragma once

#include <cstdint>
#include <optional>

#include "grading/backend.hpp"

namespace workbook {

/// As in --device.
enum class Devices { sim, gpu, both };

/// `memory_bytes` replaces the simulator's usual limit.
Backends make_backends(Devices devices, std::optional<std::uint64_t> memory_bytes = std::nullopt);

}  // namespace workbook
