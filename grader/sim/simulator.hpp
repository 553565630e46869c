// The sim device: runs PTX on the CPU, a warp at a time, and checks every access.
#pragma once

#include <cstdint>
#include <memory>

#include "device/device.hpp"

namespace workbook::sim {

struct Limits {
  std::uint64_t memory_bytes = std::uint64_t{2} << 30;
};

/// Simulators share nothing, so each thread may have its own.
std::unique_ptr<Device> make_simulator(const Limits& limits = {});

/// Every address that the simulator gives out lies here, where Linux maps nothing by itself.
constexpr DevicePointer kFirstAddress = 0x2000'0000'0000;
constexpr DevicePointer kAddressEnd = 0x4000'0000'0000;

}  // namespace workbook::sim
