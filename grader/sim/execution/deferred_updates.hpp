// Atomic updates whose results are unused, kept until their block's turn. So a sum of floats comes
// out as it does on one thread.
#pragma once

#include <vector>

#include "sim/arithmetic/atomic_operation.hpp"

namespace workbook::sim {

class DeferredUpdates {
 public:
  void add(std::byte* data, const AtomicOperation& operation, const AtomicUpdates& updates) {
    if (groups_.empty() || groups_.back().data != data || groups_.back().operation != &operation) {
      groups_.push_back({data, &operation});
    }
    groups_.back().updates += updates.offsets.size();
    offsets_.insert(offsets_.end(), updates.offsets.begin(), updates.offsets.end());
    operands_.insert(operands_.end(), updates.operands.begin(), updates.operands.end());
  }

  std::size_t size() const { return offsets_.size(); }
  void reserve(std::size_t updates) {
    offsets_.reserve(updates);
    operands_.reserve(updates);
  }

  /// Makes them in order, and forgets them. True if memory has changed.
  bool make() {
    bool changed = false;
    std::size_t first = 0;
    for (const Group& group : groups_) {
      changed |= group.operation->reduce(
          group.data, {{&offsets_[first], group.updates}, {&operands_[first], group.updates}});
      first += group.updates;
    }
    groups_.clear();
    offsets_.clear();
    operands_.clear();
    return changed;
  }

 private:
  struct Group {
    std::byte* data;
    const AtomicOperation* operation;
    std::size_t updates = 0;
  };

  std::vector<Group> groups_;
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint64_t> operands_;
};

}  // namespace workbook::sim
