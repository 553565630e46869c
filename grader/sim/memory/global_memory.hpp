// The device's allocations. An address is never used twice.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>

#include "sim/memory/address_map.hpp"
#include "sim/memory/region.hpp"

namespace workbook::sim {

class GlobalMemory {
 public:
  /// `limit` is for the regions' sizes, and a larger cap raises it.
  GlobalMemory(std::uint64_t limit, std::shared_ptr<MemoryBudget> budget)
      : budget_(std::move(budget)), limit_(limit) {}

  const std::shared_ptr<MemoryBudget>& budget() const { return budget_; }

  /// Gives `array` its address, and returns its first region. Null when there is no room; under a
  /// cap, that throws instead. It starts `skew` bytes past an aligned address.
  Region* allocate(const Array& array, Region::Kind kind, std::uint32_t skew = 0);
  void release(Region& first);
  /// The region, freed or not, that `address` is in or has strayed from; null if there is none.
  Region* find(DevicePointer address) const;
  /// The next region of the same allocation; null after its last.
  Region* next_part(const Region& region) const {
    return region.array.bytes_after != 0 ? find(region.array.address + region.array.bytes)
                                         : nullptr;
  }

  /// Notes that the region's bytes or their tags have changed.
  void renew(Region& region) { region.version = ++versions_; }

  /// Makes this empty memory a copy of the live regions of `other`, with every byte defined.
  void copy_from(const GlobalMemory& other);

  std::uint64_t live_bytes() const { return live_bytes_; }
  /// Held by blocks from malloc in device code.
  std::uint64_t heap_bytes() const { return heap_bytes_; }

 private:
  struct Reservation {
    DevicePointer start = 0;  // With the margin before the region; the key is its end.
    std::unique_ptr<Region> region;
  };

  std::shared_ptr<MemoryBudget> budget_;  // First, so that it outlives the regions.
  std::map<DevicePointer, Reservation> reservations_;
  std::deque<DevicePointer> freed_;
  DevicePointer next_ = kFirstAddress;
  std::uint64_t limit_, taken_bytes_ = 0, live_bytes_ = 0, heap_bytes_ = 0, allocations_ = 0;
  std::uint64_t versions_ = 0;
};

}  // namespace workbook::sim
