#include "sim/checks/finding_log.hpp"

#include <algorithm>

namespace workbook::sim {
namespace {

/// Of one block: by finding and warp, the lanes that have been counted.
using CountedLanes = std::map<std::pair<std::size_t, std::uint32_t>, LaneMask>;

}  // namespace

Finding* FindingLog::count(const Subject& subject, const Issuer& by, LaneMask lanes) {
  const Sites& sites = by.block.launch.device.sites;
  const auto [known, added] = indices_.try_emplace(
      {subject.kind, sites.line_id(subject.where), sites.line_id(subject.other), subject.severity},
      findings_.size());
  if (added) {
    Finding& finding = findings_.emplace_back(
        by.block.finding_at(subject.where, by.first_thread + first_lane(lanes), {subject.kind}));
    finding.severity = subject.severity;
    finding.other = sites.line_of(subject.other);
    finding.count = 0;
  }
  LaneMask& counted = by.block.annotations.get<CountedLanes>()[{known->second, by.first_thread}];
  findings_[known->second].count += lane_count(lanes & ~counted);
  counted |= lanes;
  return added ? &findings_.back() : nullptr;
}

void FindingLog::on(const event::BlockStarted& started) {
  if (!findings_.empty()) started.block.annotations.get<CountedLanes>().clear();
}

bool FindingLog::is_explained_by_race(const Finding& finding) const {
  return std::any_of(findings_.begin(), findings_.end(), [&](const Finding& race) {
    if (race.kind != FindingKind::race || race.severity != Severity::error) return false;
    // A read that came too early finds nothing written.
    if (finding.kind == FindingKind::uninitialized) {
      return (race.where == finding.where || race.other == finding.where) && finding.element &&
             race.element->array == finding.element->array;
    }
    // Stores that race may agree by chance.
    return finding.kind == FindingKind::race && finding.severity == Severity::note &&
           race.where == finding.where;
  });
}

void FindingLog::on(const event::LaunchEnded& ended) {
  for (const Finding& finding : findings_) {
    if (!is_explained_by_race(finding)) add_finding(ended.result.findings, finding);
  }
  indices_.clear();
  findings_.clear();
}

}  // namespace workbook::sim
