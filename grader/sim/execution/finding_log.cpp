#include "sim/execution/finding_log.hpp"

#include <algorithm>

#include "sim/execution/launch_run.hpp"

namespace workbook::sim {

Finding FindingLog::outline(Key key, const Warp& warp, std::uint32_t lane) {
  const LaunchRun& run = warp.run;
  return {.kind = key.kind,
          .severity = key.severity,
          .where = run.line_of(key.where),
          .other = run.machine.sites.line_of(key.other),
          .kernel = run.kernel.name,
          .grid = run.launch.grid,
          .block = run.launch.block,
          .thread = run.position_of(warp, lane)};
}

void FindingLog::count(std::size_t index, Warp& warp, LaneMask lanes) {
  LaneMask& counted = warp.block.counted[{index, warp.index}];
  findings_[index].count += lane_count(lanes & ~counted);
  counted |= lanes;
}

std::vector<Finding> FindingLog::summary() const {
  const auto explained_by_race = [this](const Finding& finding) {
    return std::any_of(findings_.begin(), findings_.end(), [&](const Finding& race) {
      if (race.kind != FindingKind::race || race.severity != Severity::error) return false;
      // A read that came too early finds nothing written; and stores that race agree by chance.
      if (finding.kind == FindingKind::uninitialized) {
        return (race.where == finding.where || race.other == finding.where) && finding.element &&
               race.element->array == finding.element->array;
      }
      return finding.kind == FindingKind::race && finding.severity == Severity::note &&
             race.where == finding.where;
    });
  };
  std::vector<Finding> grouped;
  for (const Finding& finding : findings_) {
    if (!explained_by_race(finding)) add_finding(grouped, finding);
  }
  return grouped;
}

}  // namespace workbook::sim
