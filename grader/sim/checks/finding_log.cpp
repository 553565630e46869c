#include "sim/checks/finding_log.hpp"

#include <algorithm>

namespace workbook::sim {
namespace {

/// Of one block: by finding and warp, the lanes that have been counted.
using CountedLanes = std::map<std::pair<std::size_t, std::uint32_t>, LaneMask>;

}  // namespace

Finding* FindingLog::count(const Subject& subject, BlockState& block, std::uint32_t first_thread,
                           LaneMask lanes) {
  const Sites& sites = block.launch.device.sites;
  const auto [known, added] = found_.indices.try_emplace(
      {subject.kind, sites.line_id(subject.where), sites.line_id(subject.other), subject.severity},
      found_.findings.size());
  if (added) {
    Finding& finding = found_.findings.emplace_back(
        block.finding_at(subject.where, first_thread + first_lane(lanes), {subject.kind}));
    finding.severity = subject.severity;
    finding.other = sites.line_of(subject.other);
    finding.count = 0;
  }
  has_counted_ = true;
  if (subject.severity == Severity::error) found_.errors += lane_count(lanes);
  LaneMask& counted = block.annotations.get<CountedLanes>()[{known->second, first_thread}];
  found_.findings[known->second].count += lane_count(lanes & ~counted);
  counted |= lanes;
  return added ? &found_.findings.back() : nullptr;
}

void FindingLog::absorb(Part later) {
  std::vector<const Key*> keys(later.findings.size());
  for (const auto& [key, index] : later.indices) keys[index] = &key;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] != nullptr) {
      const auto [known, added] = found_.indices.try_emplace(*keys[i], found_.findings.size());
      if (!added) {
        found_.findings[known->second].count += later.findings[i].count;
        continue;
      }
    }
    add(std::move(later.findings[i]));
  }
  found_.errors += later.errors;
}

void FindingLog::on(const event::BlockStarted& started) {
  if (has_counted_) started.block.annotations.get<CountedLanes>().clear();
}

bool FindingLog::is_explained_by_race(const Finding& finding) const {
  return std::any_of(found_.findings.begin(), found_.findings.end(), [&](const Finding& race) {
    if (race.kind != FindingKind::race || race.severity != Severity::error) return false;
    // A read that came too early finds nothing written.
    if (finding.kind == FindingKind::uninitialized) {
      return (race.where == finding.where || race.other == finding.where) && finding.element &&
             race.element && race.element->array == finding.element->array;
    }
    // Stores that race may agree by chance.
    return finding.kind == FindingKind::race && finding.severity == Severity::note &&
           race.where == finding.where;
  });
}

void FindingLog::on(const event::LaunchEnded& ended) {
  for (const Finding& finding : found_.findings) {
    if (!is_explained_by_race(finding)) add_finding(ended.result.findings, finding);
  }
  take();
}

}  // namespace workbook::sim
