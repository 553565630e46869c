// The target, as the attributes and properties that programs ask for.
#pragma once

#include <cstdint>
#include <optional>

#include "device/launch.hpp"

namespace workbook::runtime {

constexpr std::uint64_t kPitchAlignment = 512;
constexpr int kHighestPriority = -5;

/// By the number of a cudaDeviceAttr.
std::optional<int> card_attribute(int attribute);

/// The bytes of a cudaDeviceProp, whose layout changed with CUDA 13.
Bytes card_properties(bool before_cuda_13, std::uint64_t memory_bytes);

}  // namespace workbook::runtime
