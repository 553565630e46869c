// Lists the allocations and variables of global memory that a launch stores to.
#pragma once

#include <unordered_set>
#include <utility>
#include <vector>

#include "sim/machine/events.hpp"

namespace workbook::sim {

class WrittenArrays {
 public:
  void on(const event::MemoryAccessed& access) {
    if (access.space == MemorySpace::global && access.form.type != AccessType::load &&
        access.footprint.region->array.address != latest_) [[unlikely]]
      add(access.footprint.region->array);
  }

  void on(const event::LaunchEnded& ended) {
    ended.result.written_arrays = std::exchange(written_, {});
    known_ = {};
    latest_ = 0;
  }

 private:
  [[gnu::noinline]] void add(const Array& array) {
    latest_ = array.address;
    if (known_.insert(array.allocation_start()).second)
      written_.push_back(array.allocation_start());
  }

  DevicePointer latest_ = 0;
  std::unordered_set<DevicePointer> known_;
  std::vector<DevicePointer> written_;
};

}  // namespace workbook::sim
