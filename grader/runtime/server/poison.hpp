// Tells which bytes of host memory the program has never written, by the poison that they hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "device/device.hpp"
#include "runtime/protocol.hpp"

namespace workbook::runtime {

struct ByteRange {
  std::uint64_t start = 0, end = 0;

  bool operator==(const ByteRange&) const = default;
};

/// The addresses of the unwritten bytes of `bytes`, which lie at `address` in the program. Where
/// data may equal poison by chance, it counts as written.
std::vector<ByteRange> poisoned_ranges(std::span<const std::byte> bytes, Address address);

/// Managed and pinned memory, which the host writes without the device seeing it.
class PoisonedMemory {
 public:
  explicit PoisonedMemory(Device& device) : device_(device) {}

  /// Poisons a new allocation, and tells the device that it is unwritten.
  void add(Address start, std::span<std::byte> storage);
  void remove(Address start) { allocations_.erase(start); }
  /// Tells the device what has been written since, in one allocation or in all.
  void refresh(Address start);
  void refresh_all();

 private:
  struct Tracked {
    std::span<const std::byte> storage;
    std::vector<ByteRange> unwritten;
    std::uint64_t scanned_bytes = 0;
  };

  Device& device_;
  std::map<Address, Tracked> allocations_;
};

}  // namespace workbook::runtime
