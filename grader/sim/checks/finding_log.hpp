// Collects findings: for a launch, one for each kind and pair of lines, with a count of threads.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "sim/machine/events.hpp"

namespace workbook::sim {

class FindingLog {
 public:
  struct Subject {
    FindingKind kind;
    Site where = 0, other = 0;
    Severity severity = Severity::error;
  };

  /// A million threads may do the same, so `describe(Finding&)` is called only the first time.
  /// The finding has its lines, its launch and its thread by then.
  template <typename Describe>
  void add(const Subject& subject, const Issuer& by, LaneMask lanes, const Describe& describe) {
    if (Finding* fresh = count(subject, by, lanes)) {
      const std::uint64_t threads = fresh->count;
      describe(*fresh);
      fresh->count = threads;
    }
  }

  /// For what happens once in a launch.
  void add(Finding finding) { findings_.push_back(std::move(finding)); }

  /// Those of the running launch.
  const std::vector<Finding>& so_far() const { return findings_; }

  /// For what the host's copies and accesses meet, outside any launch.
  void add_for_host(Finding finding) { add_finding(host_findings_, std::move(finding)); }
  std::vector<Finding> take_host_findings() { return std::exchange(host_findings_, {}); }

  void on(const event::BlockStarted& started);
  /// Hands over the findings, without those that only follow from another.
  void on(const event::LaunchEnded& ended);

 private:
  struct Key {
    FindingKind kind;
    LineId where, other;
    Severity severity;

    auto operator<=>(const Key&) const = default;
  };

  /// The finding, if it is new.
  Finding* count(const Subject& subject, const Issuer& by, LaneMask lanes);
  bool is_explained_by_race(const Finding& finding) const;

  std::map<Key, std::size_t> indices_;
  std::vector<Finding> findings_, host_findings_;
};

/// The base of a check that has findings to report.
class Reporter {
 public:
  explicit Reporter(FindingLog& findings) : findings_(findings) {}

 protected:
  FindingLog& findings_;
};

}  // namespace workbook::sim
