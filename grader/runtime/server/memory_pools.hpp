// The pools of cudaMallocAsync and of graphs. They only count: no address is ever used twice.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "runtime/protocol.hpp"
#include "runtime/server/timeline.hpp"

namespace workbook::runtime {

struct MemoryPool {
  /// What a pool takes from the device at a time.
  static constexpr std::uint64_t kChunkBytes = 32 << 20;

  static std::uint64_t in_chunks(std::uint64_t bytes) {
    return (bytes + kChunkBytes - 1) / kChunkBytes * kChunkBytes;
  }
  bool has_room_for(std::uint64_t bytes) const;
  void take(std::uint64_t bytes);
  void trim_to(std::uint64_t kept_bytes);

  std::uint64_t most_bytes = 0;  ///< 0 for no limit of its own.
  std::uint64_t release_threshold = 0;
  std::uint64_t used = 0, used_high = 0, reserved = 0, reserved_high = 0;
  std::array<std::int32_t, 3> reuse_policies = {1, 1, 1};
};

/// Look-ups throw CallFailure.
class MemoryPools {
 public:
  static constexpr Handle kDefault = 0x80;

  Handle create(std::uint64_t most_bytes);
  void destroy(Handle handle);
  MemoryPool& pool(Handle handle);

  void allocated(Handle handle, Address start, std::uint64_t bytes);
  /// For any allocation.
  void freed(Address start, std::uint64_t bytes);
  /// As the host waits, each gives back what passes its threshold.
  void trim_all();

  Handle current = kDefault;

 private:
  std::map<Handle, MemoryPool> pools_ = {{kDefault, {}}};
  std::map<Address, Handle> owners_;
  Handle next_handle_ = 0x800'0000;
};

/// A cudaMemLocation.
struct MemoryLocation {
  static constexpr std::int32_t kDevice = 1, kHost = 2, kLastType = 4;
  std::int32_t type, id;
};

/// A cudaMemPoolProps.
struct PoolProperties {
  std::int32_t allocation_type, handle_types;
  MemoryLocation location;
  Address security_attributes;
  std::uint64_t most_bytes;
  std::array<std::uint64_t, 7> reserved;
};

/// Both throw CallFailure.
void require_location(MemoryLocation location);
void require_device_pool(const PoolProperties& properties);

}  // namespace workbook::runtime
