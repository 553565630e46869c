// The one way to watch a launch from outside: for rules, pictures, traces and estimates.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "device/finding.hpp"

namespace workbook {

using DevicePointer = std::uint64_t;

enum class MemorySpace : std::uint8_t { global, shared, constant, local };
enum class AccessType : std::uint8_t { load, store, atomic };

/// An allocation, or a variable of the program.
struct Array {
  std::string name;  ///< May be empty.
  MemorySpace space = MemorySpace::global;
  DevicePointer address = 0;  ///< A shared array's bank is (address + offset) / 4 % 32.
  std::uint64_t bytes = 0;
  std::uint32_t element_bytes = 0;  ///< 0 when unknown: go by the access.
  /// The simulator holds a huge allocation as several arrays. These bytes are in the others.
  std::uint64_t bytes_before = 0, bytes_after = 0;

  DevicePointer allocation_start() const { return address - bytes_before; }
  std::uint64_t allocation_bytes() const { return bytes_before + bytes + bytes_after; }
};

/// What the lanes of one warp did to one array in one instruction.
struct WarpAccess {
  const Array& array;
  AccessType type;
  const SourceLine& where;
  std::uint64_t block;         ///< Flat, x fastest.
  std::uint32_t first_thread;  ///< Flat index, in its block, of lane 0.
  LaneMask lanes;
  std::uint32_t bytes;          ///< For each lane: 16 for a float4.
  std::uint32_t element_bytes;  ///< 4 for a float4.
  /// In bytes from the array's start, by lane. An access that is out of bounds is shown too.
  std::span<const std::int64_t, kWarpSize> offsets;
};

/// The lanes of one warp ran one PTX instruction.
struct WarpStep {
  const SourceLine& where;
  std::uint64_t block;
  std::uint32_t first_thread;
  LaneMask lanes;
  std::uint32_t function, instruction;  ///< Their indices in the parsed module.
};

/// Some lanes of one warp.
struct WarpLanes {
  std::uint64_t block;
  std::uint32_t first_thread;
  LaneMask lanes;
};

class Probe {
 public:
  virtual ~Probe() = default;

  /// Asked once a launch, so that unwanted accesses cost nothing. Local memory is never shown.
  virtual bool wants(MemorySpace space, AccessType type) const = 0;
  virtual void begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) = 0;
  virtual void observe(const WarpAccess& access) = 0;
  /// Once for a value, though one of several words takes an instruction for each.
  virtual void shuffled(const WarpLanes& /*lanes*/) {}
  virtual void printed(const WarpLanes& /*lanes*/) {}
  virtual void end_block(std::uint64_t /*block*/) {}

  /// Asked once a launch. Steps slow it several times.
  virtual bool wants_steps() const { return false; }
  virtual void step(const WarpStep& /*step*/) {}
};

}  // namespace workbook
