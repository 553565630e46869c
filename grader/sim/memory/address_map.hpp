// Where things lie among the simulator's addresses. Arrays are far apart, so that an overflow
// cannot land in a neighbour, and an address still tells which array it strayed from.
#pragma once

#include <cstdint>

#include "sim/simulator.hpp"

namespace workbook::sim {

// Generic addresses: global memory from kFirstAddress, and then these windows.
constexpr std::uint64_t kWindowBytes = std::uint64_t{1} << 40;
constexpr DevicePointer kLocalWindow = kAddressEnd - kWindowBytes;
constexpr DevicePointer kSharedWindow = kLocalWindow - kWindowBytes;
constexpr DevicePointer kFunctionWindow = kSharedWindow - kWindowBytes;
constexpr DevicePointer kGlobalEnd = kFunctionWindow;

// Each shared or local array starts in the middle of a slot of its own. Slot 0 is left to null.
constexpr std::uint64_t kSlotBytes = 1 << 22;
constexpr std::uint64_t kSharedSlots = (std::uint64_t{1} << 32) / kSlotBytes;

constexpr std::uint64_t slot_address(std::uint64_t slot) {
  return (slot + 1) * kSlotBytes + kSlotBytes / 2;
}
/// Vast for an address below the first slot.
constexpr std::uint64_t slot_of(std::uint64_t address) { return address / kSlotBytes - 1; }

constexpr DevicePointer function_address(std::uint32_t index) {
  return kFunctionWindow + std::uint64_t{16} * index;
}

/// Vast for what is no function's address.
constexpr std::uint64_t function_index(DevicePointer address) {
  return address % 16 == 0 ? (address - kFunctionWindow) / 16 : UINT64_MAX;
}

constexpr bool in_window(DevicePointer address, DevicePointer window) {
  return address - window < kWindowBytes;
}

}  // namespace workbook::sim
