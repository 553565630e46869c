// Collects findings: for a launch, one for each kind and pair of lines, with a count of threads.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "sim/machine/events.hpp"

namespace workbook::sim {

class FindingLog {
  struct Key {
    FindingKind kind;
    LineId where, other;
    Severity severity;

    auto operator<=>(const Key&) const = default;
  };

 public:
  /// What some of a launch's blocks have found.
  struct Part {
    std::map<Key, std::size_t> indices;
    std::vector<Finding> findings;
    std::uint64_t errors = 0;
  };

  struct Subject {
    FindingKind kind;
    Site where = 0, other = 0;
    Severity severity = Severity::error;
  };

  /// A million threads may do the same, so `describe(Finding&)` is called only the first time.
  /// The finding has its lines, its launch and its thread by then.
  template <typename Describe>
  void add(const Subject& subject, const Issuer& by, LaneMask lanes, const Describe& describe) {
    describe_fresh(count(subject, by.block, by.first_thread, lanes), describe);
  }
  /// For what shows only after the thread's instruction, such as at a block's end.
  template <typename Describe>
  void add(const Subject& subject, BlockState& block, std::uint32_t thread,
           const Describe& describe) {
    const std::uint32_t lane = thread % kWarpSize;
    describe_fresh(count(subject, block, thread - lane, lane_bit(lane)), describe);
  }

  /// For what happens once in a launch.
  void add(Finding finding) { found_.findings.push_back(std::move(finding)); }

  /// Those of the running launch.
  const std::vector<Finding>& so_far() const { return found_.findings; }
  /// Those since the last call.
  std::span<const Finding> take_news() {
    return std::span(so_far()).subspan(std::exchange(told_, so_far().size()));
  }
  /// How many times a thread has done wrong, repeats included.
  std::uint64_t errors() const { return found_.errors; }

  Part take() {
    told_ = 0;
    return std::exchange(found_, {});
  }
  /// Adds what later blocks have found.
  void absorb(Part later);

  /// For what the host's copies and accesses meet, outside any launch.
  void add_for_host(Finding finding) { add_finding(host_findings_, std::move(finding)); }
  std::vector<Finding> take_host_findings() { return std::exchange(host_findings_, {}); }

  void on(const event::BlockStarted& started);
  /// Hands over the findings, without those that only follow from another.
  void on(const event::LaunchEnded& ended);

 private:
  /// The finding, if it is new.
  Finding* count(const Subject& subject, BlockState& block, std::uint32_t first_thread,
                 LaneMask lanes);
  template <typename Describe>
  static void describe_fresh(Finding* fresh, const Describe& describe) {
    if (fresh == nullptr) return;
    const std::uint64_t threads = fresh->count;
    describe(*fresh);
    fresh->count = threads;
  }
  bool is_explained_by_race(const Finding& finding) const;

  Part found_;
  std::size_t told_ = 0;
  bool has_counted_ = false;
  std::vector<Finding> host_findings_;
};

/// The base of a check that has findings to report.
class Reporter {
 public:
  explicit Reporter(FindingLog& findings) : findings_(findings) {}

 protected:
  FindingLog& findings_;
};

}  // namespace workbook::sim
