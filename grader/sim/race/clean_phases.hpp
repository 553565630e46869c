// Sequences of plain accesses to a shared array, each from a barrier on, in which the detector has
// found no race. Blocks mostly repeat each other's, and what is repeated needs no second look.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/memory/footprint.hpp"
#include "sim/race/accessor.hpp"

namespace workbook::sim {

/// A trie. Each step is one access of a warp.
class CleanPhases {
 public:
  using Step = std::uint32_t;
  /// A phase that is at neither a start nor a step is on no known path.
  static constexpr Step kNone = 0;

  struct Access {
    Site site;
    std::uint16_t first_thread;
    AccessKind kind;
    std::uint8_t bytes;

    bool operator==(const Access&) const = default;
  };

  CleanPhases() { clear(); }
  void clear();

  /// Where each phase of the array at this address starts.
  Step start_of(std::uint64_t array);

  /// The step after `from` that makes this access, if there is one.
  Step follow(Step from, Access access, const Footprint& footprint) {
    for (Step step = nodes_[from].first_next; step != kNone; step = nodes_[step].sibling) {
      const Node& node = nodes_[step];
      if (node.access == access && node.lowest == footprint.lowest &&
          node.lanes == footprint.lanes &&
          (footprint.has_shape(node.shape) || has_offsets(step, footprint))) {
        return step;
      }
    }
    return kNone;
  }

  /// Adds a step after `from`, if there is room for it.
  Step add(Step from, Access access, const Footprint& footprint);

  /// Calls `visit(access, footprint)` for the steps from the start to `last`.
  template <typename Visit>
  void retrace(Step last, const Visit& visit) {
    path_.clear();
    for (Step step = last; nodes_[step].previous != kNone; step = nodes_[step].previous)
      path_.push_back(step);
    for (auto step = path_.rbegin(); step != path_.rend(); ++step)
      visit(nodes_[*step].access, footprints_[*step]);
  }

 private:
  struct Node {
    Access access;
    std::uint64_t shape;
    std::uint32_t lowest;
    LaneMask lanes;
    Step previous, first_next, sibling;
    std::uint32_t branches;
  };

  [[gnu::noinline]] bool has_offsets(Step step, const Footprint& footprint);

  std::vector<Node> nodes_;
  std::vector<Footprint> footprints_;  // By step. Apart, since few are ever looked at.
  std::vector<std::pair<std::uint64_t, Step>> starts_;
  std::vector<Step> path_;
};

}  // namespace workbook::sim
