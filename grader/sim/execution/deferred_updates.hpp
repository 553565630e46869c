// Atomic updates whose results are unused, kept until their block's turn. So a sum of floats comes
// out as it does on one thread.
#pragma once

#include <span>
#include <vector>

#include "sim/arithmetic/atomic_operation.hpp"

namespace workbook::sim {

class DeferredUpdates {
 public:
  void add(std::byte* data, const AtomicOperation& operation,
           std::span<const AtomicUpdate> updates) {
    if (groups_.empty() || groups_.back().data != data || groups_.back().operation != &operation) {
      groups_.push_back({data, &operation});
    }
    groups_.back().updates += updates.size();
    updates_.insert(updates_.end(), updates.begin(), updates.end());
  }

  std::size_t size() const { return updates_.size(); }

  /// Makes them in order, and forgets them. True if memory has changed.
  bool make() {
    bool changed = false;
    std::span<const AtomicUpdate> rest = updates_;
    for (const Group& group : groups_) {
      changed |= group.operation->reduce(group.data, rest.first(group.updates));
      rest = rest.subspan(group.updates);
    }
    groups_.clear();
    updates_.clear();
    return changed;
  }

 private:
  struct Group {
    std::byte* data;
    const AtomicOperation* operation;
    std::size_t updates = 0;
  };

  std::vector<Group> groups_;
  std::vector<AtomicUpdate> updates_;
};

}  // namespace workbook::sim
