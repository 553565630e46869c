// GPU memory with unmapped gaps between its pieces, so that a wild access faults.
#pragma once

#include <map>
#include <utility>

#include "gpu/worker/driver.hpp"

namespace workbook::gpu {

class AddressSpace {
 public:
  explicit AddressSpace(const Driver& driver);

  /// The address and size of a new piece of at least `bytes`. No address is used twice.
  std::pair<Address, std::uint64_t> map(std::uint64_t bytes);
  void unmap(Address start);
  void clear();

 private:
  const Driver& driver_;
  std::size_t page_bytes_ = 0;
  Address first_ = 0, next_ = 0;
  std::map<Address, std::uint64_t> pieces_;
};

}  // namespace workbook::gpu
