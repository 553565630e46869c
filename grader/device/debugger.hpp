// Follows a launch one instruction at a time, and may read its registers and memory. Only the
// simulator heeds it, and only in a module that was loaded `for_debugger`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "device/probe.hpp"

namespace workbook {

/// A PTX instruction, by its indices in the parsed module.
struct CodePlace {
  std::uint32_t function = 0, instruction = 0;
};

struct LaneWords {
  std::array<std::uint64_t, kWarpSize> bits{};  ///< A predicate is 0 or 1.
  LaneMask defined = 0;
};

struct PointedPlace {
  const Array& array;
  std::int64_t offset;  ///< In bytes. It may lie outside the array.
  bool freed;
};

/// Lanes of one warp that are about to run an instruction. Their calls are numbered by depth, from
/// 0 for the kernel. Addresses are generic. Nothing that it does changes the launch.
class StoppedWarp {
 public:
  virtual ~StoppedWarp() = default;

  /// For an outer call, the instruction that it waits at.
  virtual CodePlace place_of(std::uint32_t call) const = 0;
  virtual LaneWords read_register(std::uint32_t call, std::uint32_t reg) const = 0;
  /// Of a byte of the call's local memory; 0 if it has none there.
  virtual DevicePointer local_address(std::uint32_t call, std::uint64_t offset) const = 0;
  /// Of one of the module's variables; 0 if this kernel has no such one.
  virtual DevicePointer variable_address(std::uint32_t variable) const = 0;
  virtual DevicePointer address_of(const Array& array) const = 0;
  virtual std::optional<PointedPlace> find(DevicePointer address) const = 0;
  /// False unless all the bytes lie in one array and hold written values.
  virtual bool read(std::span<std::byte> to, DevicePointer from, std::uint32_t lane) const = 0;

  WarpLanes who{};
  CodePlace place;
  std::uint32_t depth = 0;
  /// In a toolkit's function, the line of the student's call.
  const SourceLine* where = nullptr;
};

class Debugger {
 public:
  virtual ~Debugger() = default;

  /// False ends the launch, as timed out, with no finding.
  virtual bool step(const StoppedWarp& warp) = 0;
  /// By the warp's latest instruction. Local memory and faulty accesses are shown too.
  virtual void accessed(const StoppedWarp& warp, const WarpAccess& access) = 0;
  /// The checks have seen this for the first time.
  virtual void found(const Finding& finding) = 0;
  /// An unwritten value decided a branch or an address, or else went into a stored result.
  virtual void used_unwritten(bool steered) = 0;
  /// A barrier is about to let these lanes go on.
  virtual void passed_barrier(const StoppedWarp& waiting) = 0;
};

}  // namespace workbook
