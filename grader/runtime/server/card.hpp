// The card that programs are told they have: compute capability 7.5, about the size of a T4.
#pragma once

#include <cstdint>
#include <optional>

#include "device/launch.hpp"

namespace workbook::runtime {

constexpr std::uint32_t kMultiprocessors = 40;
/// PTX does not say how many a kernel needs, and this many never limit occupancy.
constexpr int kRegistersPerThread = 32;
constexpr std::uint64_t kPitchAlignment = 512;
constexpr int kHighestPriority = -5;

/// By the number of a cudaDeviceAttr.
std::optional<int> card_attribute(int attribute);

/// The bytes of a cudaDeviceProp, whose layout changed with CUDA 13.
Bytes card_properties(bool before_cuda_13, std::uint64_t memory_bytes);

/// How many such blocks one multiprocessor holds at once.
std::uint32_t resident_blocks(std::uint64_t threads, std::uint64_t shared_bytes);

}  // namespace workbook::runtime
