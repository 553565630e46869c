// What atom and red compute from the value in memory and their operands.
#pragma once

#include <cstdint>
#include <string_view>

#include "ptx/type.hpp"

namespace workbook::sim {

/// Gives the value to store. All four are zero-extended bits, and only cas reads `c`.
using AtomicFunction = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

/// Null when PTX has no such operation on `type`. `shared` matters to add.f32 alone, which
/// flushes subnormals in global memory and keeps them in shared.
AtomicFunction find_atomic(std::string_view operation, ptx::Type type, bool shared);

}  // namespace workbook::sim
