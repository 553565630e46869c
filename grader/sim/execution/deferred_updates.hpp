// Atomic updates whose results are unused, kept until their block's turn. So a sum of floats comes
// out as it does on one thread.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "sim/arithmetic/atomic_operation.hpp"
#include "sim/memory/gather.hpp"

namespace workbook::sim {

class DeferredUpdates {
 public:
  void add(const Footprint& footprint, std::uint32_t bytes, AtomicFunction function,
           const Registers& registers, Operand value) {
    groups_.push_back({footprint.region->data, function, bytes, lane_count(footprint.lanes)});
    std::size_t next = updates_.size();
    updates_.resize(next + groups_.back().updates);
    for (const std::uint32_t lane : EachLane{footprint.lanes}) {
      updates_[next++] = {lane_value(registers, value, lane), footprint.offsets[lane]};
    }
  }

  bool empty() const { return groups_.empty(); }
  std::size_t size() const { return updates_.size(); }

  /// Makes them in order, and forgets them.
  void make() {
    const Update* next = updates_.data();
    for (const Group& group : groups_) {
      group.bytes == 2   ? make_as<std::uint16_t>(group, next)
      : group.bytes == 4 ? make_as<std::uint32_t>(group, next)
                         : make_as<std::uint64_t>(group, next);
      next += group.updates;
    }
    groups_.clear();
    updates_.clear();
  }

 private:
  struct Group {
    std::byte* data;
    AtomicFunction function;
    std::uint32_t bytes, updates;
  };
  struct Update {
    std::uint64_t value;
    std::uint32_t offset;
  };

  template <typename T>
  static void make_as(const Group& group, const Update* updates) {
    for (const Update& update : std::span(updates, group.updates)) {
      const auto value = static_cast<T>(group.function(read_element<T>(group.data, update.offset),
                                                       static_cast<T>(update.value), 0));
      std::memcpy(group.data + update.offset, &value, sizeof value);
    }
  }

  std::vector<Group> groups_;
  std::vector<Update> updates_;
};

}  // namespace workbook::sim
