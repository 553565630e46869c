// Collects a launch's findings: one for each kind and pair of lines, with a count of threads.
#pragma once

#include <map>
#include <vector>

#include "device/finding.hpp"
#include "sim/execution/warp.hpp"

namespace workbook::sim {

class FindingLog {
 public:
  struct Key {
    FindingKind kind;
    Site where = 0, other = 0;
    Severity severity = Severity::error;

    auto operator<=>(const Key&) const = default;
  };

  /// A million threads may do the same, so `describe(Finding&)` is called only the first time.
  template <typename Describe>
  void add(Key key, Warp& warp, LaneMask lanes, const Describe& describe) {
    const auto [known, added] = indices_.try_emplace(key, findings_.size());
    if (added) {
      findings_.push_back(outline(key, warp, first_lane(lanes)));
      describe(findings_.back());
      findings_.back().count = 0;
    }
    count(known->second, warp, lanes);
  }

  /// Grouped, and without those that only follow from another.
  std::vector<Finding> summary() const;

  /// A finding with its lines, its launch and its thread.
  static Finding outline(Key key, const Warp& warp, std::uint32_t lane);

 private:
  void count(std::size_t index, Warp& warp, LaneMask lanes);

  std::map<Key, std::size_t> indices_;
  std::vector<Finding> findings_;
};

}  // namespace workbook::sim
