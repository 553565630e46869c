// Lists the memory shared with the host that a launch touches, which the host must then wait for.
#pragma once

#include <set>

#include "sim/machine/events.hpp"

namespace workbook::sim {

class HostMemoryUse {
 public:
  void on(const event::MemoryAccessed& access) {
    if (access.space != MemorySpace::shared && access.footprint.region->shared_with_host) {
      add(access.footprint.region->array.allocation_start());
    }
  }

  void on(const event::LaunchEnded& ended) {
    ended.result.touched_shared_with_host.assign(touched_.begin(), touched_.end());
    touched_.clear();
  }

 private:
  [[gnu::noinline]] void add(DevicePointer start) { touched_.insert(start); }

  std::set<DevicePointer> touched_;
};

}  // namespace workbook::sim
