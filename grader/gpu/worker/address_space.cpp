#include "gpu/worker/address_space.hpp"

namespace workbook::gpu {
namespace {

// Where Linux maps nothing by itself, so that host code can map managed memory at its address.
constexpr Address kPreferredAddress = 0x2000'0000'0000;
constexpr std::uint64_t kSpaceBytes = std::uint64_t{256} << 30;
constexpr std::uint64_t kGapPages = 4;

}  // namespace

AddressSpace::AddressSpace(const Driver& driver) : driver_(driver) {
  const MemoryProperties properties;
  driver_.granularity(&page_bytes_, &properties, 0);
  driver_.reserve(&first_, kSpaceBytes, 0, kPreferredAddress, 0);
  next_ = first_;
}

std::pair<Address, std::uint64_t> AddressSpace::map(std::uint64_t bytes) {
  const Address start = next_ + kGapPages * page_bytes_;
  const std::uint64_t mapped = (bytes + page_bytes_ - 1) / page_bytes_ * page_bytes_;
  if (bytes > kSpaceBytes || start + mapped > first_ + kSpaceBytes) {
    throw DriverFailure{Status::out_of_memory, "the GPU's addresses are used up"};
  }
  const MemoryProperties properties;
  const MemoryAccess access;
  Driver::Flags memory = 0;
  driver_.create_memory(&memory, mapped, &properties, 0);
  driver_.map(start, mapped, 0, memory, 0);
  driver_.release_memory(memory);  // It lives on until it is unmapped.
  driver_.set_access(start, mapped, &access, 1);
  pieces_[start] = mapped;
  next_ = start + mapped;
  return {start, mapped};
}

void AddressSpace::unmap(Address start) {
  driver_.unmap(start, pieces_.at(start));
  pieces_.erase(start);
}

void AddressSpace::clear() {
  while (!pieces_.empty()) unmap(pieces_.begin()->first);
  next_ = first_;
}

}  // namespace workbook::gpu
