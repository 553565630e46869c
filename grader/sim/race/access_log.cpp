#include "sim/race/access_log.hpp"

#include <numeric>

namespace workbook::sim {

void ReachByKind::widen(const ReachByKind& other) {
  for (std::uint32_t kind = 0; kind < kAccessKinds; ++kind) of[kind].widen(other.of[kind]);
}

bool ReachByKind::may_conflict(AccessKind kind, Reach reach) const {
  for (std::uint32_t own = 0; own < kAccessKinds; ++own) {
    if (of[own].meets(reach) && conflict_between(AccessKind(own), kind) != Conflict::never) {
      return true;
    }
  }
  return false;
}

bool ReachByKind::may_conflict(const ReachByKind& other) const {
  for (std::uint32_t kind = 0; kind < kAccessKinds; ++kind) {
    if (!other.of[kind].empty() && may_conflict(AccessKind(kind), other.of[kind])) return true;
  }
  return false;
}

AccessLog::AccessLog() : patterns(1) {
  PerLane<std::uint32_t>& steps = patterns[AccessRun::kAdjacent].steps;
  std::iota(steps.begin(), steps.end(), 0);
}

bool AccessLog::extends_series(std::uint64_t block) {
  if (series.empty()) return false;
  const Series& last = series.back();
  const std::span<const AccessRun> open = open_runs();
  if (last.first_block + last.blocks != block || open.size() != last.end_run - last.first_run) {
    return false;
  }
  AccessRun* const model = &runs[last.first_run];
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (last.blocks == 1) model[i].block_stride = open[i].offset - model[i].offset;
    if (!model[i].is_like(open[i]) ||
        open[i].offset != model[i].offset + last.blocks * model[i].block_stride) {
      return false;
    }
  }
  return true;
}

void AccessLog::close_block(std::uint64_t block) {
  if (extends_series(block)) {
    ++series.back().blocks;
    runs.resize(closed_runs());
  } else {
    series.push_back({block, 1, closed_runs(), static_cast<std::uint32_t>(runs.size())});
  }
}

}  // namespace workbook::sim
