// The GPU that code is compiled for, that programs are told they have, and that marks are judged
// by.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "device/geometry.hpp"

namespace workbook {

struct Target {
  int major, minor;  ///< The compute capability.
  Dim3 max_block, max_grid;
  std::uint32_t default_shared_bytes, opt_in_shared_bytes;  ///< For a block.

  struct Multiprocessor {
    std::uint32_t threads, blocks, shared_bytes, registers;
    std::uint32_t partitions;  ///< Each has an equal share of the registers, and holds whole warps.
    /// A block's shared bytes, and a warp's registers, are rounded up to these.
    std::uint32_t shared_granule, register_granule;
    std::uint32_t reserved_shared_bytes = 0;  ///< The driver's, for each block.
  } multiprocessor;
  std::uint32_t multiprocessors;

  /// Such as 75, as in sm_75.
  constexpr int architecture() const { return 10 * major + minor; }
  /// Such as "compute capability 7.5".
  std::string name() const;
  /// The limit that this shape breaks, in words; nothing if it is legal.
  std::optional<std::string> broken_launch_limit(Dim3 grid, Dim3 block) const;
  /// How many blocks each of a multiprocessor's resources has room for.
  struct Room {
    std::uint64_t threads, blocks, registers, shared;
  };
  Room room_for(std::uint64_t threads, std::uint64_t shared_bytes, std::uint32_t registers) const;
  /// How many such blocks one multiprocessor holds at once. `registers` are a thread's.
  std::uint32_t resident_blocks(std::uint64_t threads, std::uint64_t shared_bytes,
                                std::uint32_t registers) const;
};

/// About the size of a T4.
inline constexpr Target kTarget{.major = 7,
                                .minor = 5,
                                .max_block = {1024, 1024, 64},
                                .max_grid = {2147483647, 65535, 65535},
                                .default_shared_bytes = 48 << 10,
                                .opt_in_shared_bytes = 64 << 10,
                                .multiprocessor = {.threads = 1024,
                                                   .blocks = 16,
                                                   .shared_bytes = 64 << 10,
                                                   .registers = 65536,
                                                   .partitions = 4,
                                                   .shared_granule = 256,
                                                   .register_granule = 256},
                                .multiprocessors = 40};

}  // namespace workbook
