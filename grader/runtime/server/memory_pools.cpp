#include "runtime/server/memory_pools.hpp"

#include <algorithm>

#include "runtime/server/handler.hpp"

namespace workbook::runtime {

bool MemoryPool::has_room_for(std::uint64_t bytes) const {
  return most_bytes == 0 || bytes <= std::max(most_bytes, in_chunks(most_bytes)) - used;
}

void MemoryPool::take(std::uint64_t bytes) {
  used += bytes;
  reserved = std::max(reserved, in_chunks(used));
  used_high = std::max(used_high, used);
  reserved_high = std::max(reserved_high, reserved);
}

void MemoryPool::trim_to(std::uint64_t kept_bytes) {
  reserved = in_chunks(std::max(used, std::min(reserved, kept_bytes)));
}

Handle MemoryPools::create(std::uint64_t most_bytes) {
  constexpr std::size_t kMostPools = 1024;
  if (pools_.size() >= kMostPools) {
    throw no_room("the simulator has no room for more pools");
  }
  pools_[++next_handle_].most_bytes = most_bytes;
  return next_handle_;
}

void MemoryPools::destroy(Handle handle) {
  pool(handle);
  if (handle == kDefault)
    throw CallFailure{cudaErrorInvalidValue, "the default pool cannot be destroyed"};
  pools_.erase(handle);
  if (current == handle) current = kDefault;
}

MemoryPool& MemoryPools::pool(Handle handle) {
  const auto found = pools_.find(handle);
  if (found == pools_.end())
    throw CallFailure{cudaErrorInvalidValue, "the pool was never created, or has been destroyed"};
  return found->second;
}

void MemoryPools::allocated(Handle handle, Address start, std::uint64_t bytes) {
  pool(handle).take(bytes);
  owners_[start] = handle;
}

// Memory outlives its pool.
void MemoryPools::freed(Address start, std::uint64_t bytes) {
  const auto owner = owners_.extract(start);
  if (owner && pools_.contains(owner.mapped())) pools_[owner.mapped()].used -= bytes;
}

void MemoryPools::trim_all() {
  for (auto& [handle, pool] : pools_) pool.trim_to(pool.release_threshold);
}

void require_location(MemoryLocation location) {
  if (location.type < MemoryLocation::kDevice || location.type > MemoryLocation::kLastType) {
    throw CallFailure{cudaErrorInvalidValue, "the location's type is not set"};
  }
  if (location.type == MemoryLocation::kDevice) require_device(location.id);
}

void require_device_pool(const PoolProperties& properties) {
  constexpr std::int32_t kPinned = 1, kManaged = 2;
  if (properties.allocation_type != kPinned && properties.allocation_type != kManaged) {
    throw CallFailure{cudaErrorInvalidValue, "allocType is not set",
                      "Set it to cudaMemAllocationTypePinned."};
  }
  if (properties.allocation_type == kPinned) require_location(properties.location);
  if (properties.allocation_type == kManaged ||
      properties.location.type != MemoryLocation::kDevice) {
    throw not_supported("pools of host or managed memory are not supported");
  }
}

}  // namespace workbook::runtime
