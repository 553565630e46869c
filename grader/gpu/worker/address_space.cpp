#include "gpu/worker/address_space.hpp"

namespace workbook::gpu {
namespace {

// Where Linux maps nothing by itself, so that host code can map managed memory at its address.
constexpr Address kPreferredAddress = 0x2000'0000'0000;
constexpr std::uint64_t kSpaceBytes = std::uint64_t{256} << 30;
constexpr std::uint64_t kGapPages = 4;

}  // namespace

AddressSpace::AddressSpace(const Driver& driver) : driver_(driver) {
  try {
    if (driver_.attribute(DeviceAttribute::virtual_memory_management) != 0) reserve();
    // A driver may claim it, and still refuse the first mapping.
    if (has_gaps()) unmap(map(1).first);
  } catch (const DriverFailure&) {
    reserved_bytes_ = 0;
  }
  next_ = first_;
}

/// A driver may grant less, as under WSL. A space smaller than the card's memory is of no use.
void AddressSpace::reserve() {
  const MemoryProperties properties;
  driver_.granularity(&page_bytes_, &properties, 0);
  std::size_t memory_bytes = 0;
  driver_.device_memory(&memory_bytes, 0);
  for (std::uint64_t bytes = kSpaceBytes; bytes > page_bytes_; bytes /= 2) {
    if (driver_.reserve.attempt(&first_, bytes, 0, kPreferredAddress, 0) == Status::success) {
      reserved_bytes_ = bytes;
      next_ = first_;
      return;
    }
    if (bytes / 2 < memory_bytes) return;
  }
}

std::pair<Address, std::uint64_t> AddressSpace::map(std::uint64_t bytes) {
  const std::uint64_t mapped = (bytes + page_bytes_ - 1) / page_bytes_ * page_bytes_;
  Address start = 0;
  if (has_gaps()) {
    start = map_after_gap(mapped);
  } else {
    driver_.allocate(&start, mapped);
  }
  pieces_[start] = mapped;
  return {start, mapped};
}

Address AddressSpace::map_after_gap(std::uint64_t bytes) {
  const Address start = next_ + kGapPages * page_bytes_;
  if (bytes > reserved_bytes_ || start + bytes > first_ + reserved_bytes_) {
    throw DriverFailure{Status::out_of_memory, "the GPU's addresses are used up"};
  }
  const MemoryProperties properties;
  const MemoryAccess access;
  Driver::Flags memory = 0;
  driver_.create_memory(&memory, bytes, &properties, 0);
  driver_.map(start, bytes, 0, memory, 0);
  driver_.release_memory(memory);  // It lives on until it is unmapped.
  driver_.set_access(start, bytes, &access, 1);
  next_ = start + bytes;
  return start;
}

void AddressSpace::unmap(Address start) {
  if (has_gaps()) {
    driver_.unmap(start, pieces_.at(start));
  } else {
    driver_.free(start);
  }
  pieces_.erase(start);
}

void AddressSpace::clear() {
  while (!pieces_.empty()) unmap(pieces_.begin()->first);
  next_ = first_;
}

}  // namespace workbook::gpu
