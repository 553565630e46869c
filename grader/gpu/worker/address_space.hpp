// GPU memory with unmapped gaps between its pieces, so that a wild access faults. Where the driver
// cannot leave gaps, the pieces are its plain allocations.
#pragma once

#include <map>
#include <utility>

#include "gpu/worker/driver.hpp"

namespace workbook::gpu {

class AddressSpace {
 public:
  explicit AddressSpace(const Driver& driver);

  bool has_gaps() const { return reserved_bytes_ != 0; }

  /// The address and size of a new piece of at least `bytes`. With gaps, no address is used twice.
  std::pair<Address, std::uint64_t> map(std::uint64_t bytes);
  void unmap(Address start);
  void clear();

 private:
  void reserve();
  Address map_after_gap(std::uint64_t bytes);

  const Driver& driver_;
  std::size_t page_bytes_ = 64 << 10;
  std::uint64_t reserved_bytes_ = 0;
  Address first_ = 0, next_ = 0;
  std::map<Address, std::uint64_t> pieces_;
};

}  // namespace workbook::gpu
