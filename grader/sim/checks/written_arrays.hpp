// Lists the arrays of global memory that a launch stores to.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/machine/events.hpp"

namespace workbook::sim {

class WrittenArrays {
 public:
  void on(const event::MemoryAccessed& access) {
    if (access.space == MemorySpace::global && access.form.type != AccessType::load &&
        access.footprint.region->written_in_launch != launch_) [[unlikely]]
      add(*access.footprint.region);
  }

  void on(const event::LaunchEnded& ended) {
    ended.result.written_arrays = std::exchange(written_, {});
    ++launch_;
  }

 private:
  [[gnu::noinline]] void add(Region& region) {
    region.written_in_launch = launch_;
    written_.push_back(region.array.address);
  }

  std::uint64_t launch_ = 1;
  std::vector<DevicePointer> written_;
};

}  // namespace workbook::sim
