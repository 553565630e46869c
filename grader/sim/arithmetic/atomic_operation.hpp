// What atom and red compute from the value in memory and their operands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "ptx/type.hpp"

namespace workbook::sim {

/// As many of each.
struct AtomicUpdates {
  std::span<const std::uint32_t> offsets;
  std::span<const std::uint64_t> operands;
};

/// Values are zero-extended bits.
struct AtomicOperation {
  /// Gives the value to store. Only cas reads `c`.
  std::uint64_t (*combine)(std::uint64_t old, std::uint64_t b, std::uint64_t c);
  /// Makes updates whose results are unused, in order. True if any changed memory. Null for cas.
  bool (*reduce)(std::byte* data, const AtomicUpdates& updates);
};

/// Null when PTX has no such operation on `type`. `shared` matters to add.f32 alone, which
/// flushes subnormals in global memory and keeps them in shared.
const AtomicOperation* find_atomic(std::string_view operation, ptx::Type type, bool shared);

}  // namespace workbook::sim
