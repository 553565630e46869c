// An array in the simulator: its bytes, and which of them are defined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "device/memory_budget.hpp"
#include "device/probe.hpp"
#include "sim/base/annotations.hpp"
#include "sim/base/touched_pages.hpp"
#include "sim/base/zeroed_buffer.hpp"
#include "sim/memory/definedness.hpp"

namespace workbook::sim {

/// Offsets in a region are 32-bit words, so that a warp's fit in few vector registers. A larger
/// allocation is several regions in a row.
constexpr std::uint64_t kMaxRegionBytes = std::uint64_t{1} << 31;

/// What a region of global memory costs besides its bytes, so that limits bound many small ones.
constexpr std::uint64_t kRegionOverhead = 512;

struct SavedPages;

struct Region {
  enum class Kind : std::uint8_t { allocation, variable, heap_block, parameters, dynamic_shared };

  /// A local array has a copy for each lane, one after another.
  Region(Array array, Kind kind, std::uint32_t copies = 1)
      : array(std::move(array)),
        kind(kind),
        storage(make_zeroed<std::byte>(this->array.bytes * copies)),
        data(storage.get()),
        defined(this->array.bytes * copies) {}

  /// The value of up to 8 bytes.
  std::uint64_t word_at(std::uint64_t offset, std::uint32_t bytes) const {
    std::uint64_t value = 0;
    // The usual size is a constant, and so needs no call.
    bytes == sizeof(Word) ? std::memcpy(&value, data + offset, sizeof(Word))
                          : std::memcpy(&value, data + offset, bytes);
    return value;
  }

  /// For global memory, which costs only as much as has been written. Each may throw
  /// MemoryCapPassed. `touch` comes before a write.
  void draw_on(MemoryBudget* budget);
  void touch(std::uint64_t offset, std::uint64_t bytes);
  void copy_bytes_of(const Region& other);

  Array array;
  Kind kind;
  bool freed = false, shared_with_host = false;
  std::uint8_t rank = 0;  ///< Of a shared array: its block's, in the cluster.
  /// Where this is the same, so are the bytes and their tags, unless the host shares them.
  std::uint64_t version = 0;
  /// Plus a byte, the version that it has whenever it is filled with that byte.
  static constexpr std::uint64_t kFilledVersion = std::uint64_t{1} << 63;
  SavedPages* saved = nullptr;  ///< While a launch that can be undone writes to it.
  ZeroedBuffer<std::byte> storage;
  std::byte* data;  ///< `storage`, unless it is shared with the host.
  Definedness defined;
  Annotations annotations;
  TouchedPages<21> touched;
  MemoryCharge charge;
};

}  // namespace workbook::sim
