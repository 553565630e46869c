#include "sim/race/logged_launches.hpp"

#include <algorithm>
#include <set>

namespace workbook::sim {
namespace {

/// Forgets the oldest until half of the room is free, but never a stream's latest.
void forget_launches(Shadow& shadow, const StreamHistory& history, std::size_t room) {
  std::set<std::uint32_t> streams;
  std::vector<LoggedLaunch> kept;
  shadow.bytes_of_launches = 0;
  for (auto launch = shadow.launches.rbegin(); launch != shadow.launches.rend(); ++launch) {
    if (history.is_forgotten(launch->first)) break;
    const bool is_latest = streams.insert(history.task_of(launch->first).stream).second;
    if (!is_latest && shadow.bytes_of_launches + launch->bytes > room / 2) continue;
    shadow.bytes_of_launches += launch->bytes;
    kept.push_back(std::move(*launch));
  }
  shadow.launches.assign(kept.rbegin(), kept.rend());
}

}  // namespace

std::optional<ArrayAccesses::Found> racing_in_logs(const Shadow& shadow,
                                                   const StreamHistory& history, AccessKind kind,
                                                   Reach bytes) {
  for (auto launch = shadow.launches.rbegin();
       launch != shadow.launches.rend() && launch->first >= history.horizon(); ++launch) {
    if (!launch->accesses->reach().may_conflict(kind, bytes) || history.ordered(launch->first)) {
      continue;
    }
    if (auto found = launch->accesses->conflicting(kind, bytes)) {
      found->accessor.thread += launch->first;
      return found;
    }
  }
  return std::nullopt;
}

bool may_race_with_earlier(const Shadow& shadow, const StreamHistory& history,
                           const ReachByKind& reach) {
  constexpr Reach kAnywhere{0, UINT32_MAX};
  const ThreadId horizon = history.horizon();
  if (shadow.highest_logged >= horizon && reach.may_conflict(AccessKind::read, kAnywhere)) {
    return true;
  }
  for (std::uint32_t kind = 0; kind < kAccessKinds; ++kind) {
    if (shadow.highest[kind] >= horizon && reach.may_conflict(AccessKind(kind), kAnywhere)) {
      return true;
    }
  }
  for (auto copy = shadow.transfers.rbegin();
       copy != shadow.transfers.rend() && copy->id >= horizon; ++copy) {
    if (reach.may_conflict(copy->kind, copy->reach()) && !history.ordered(copy->id)) return true;
  }
  for (auto launch = shadow.launches.rbegin();
       launch != shadow.launches.rend() && launch->first >= horizon; ++launch) {
    if (reach.may_conflict(launch->accesses->reach()) && !history.ordered(launch->first))
      return true;
  }
  return false;
}

void adopt_log(Shadow& shadow, const StreamHistory& history,
               const std::shared_ptr<ArrayAccesses>& accesses) {
  constexpr std::size_t kRoomForAnyArray = 2 << 20, kLookedBack = 8;
  std::vector<LoggedLaunch>& launches = shadow.launches;
  const Task& task = history.present();
  // A repeat in the same stream stands for the launch that it repeats.
  const auto recent =
      launches.end() - static_cast<std::ptrdiff_t>(std::min(launches.size(), kLookedBack));
  const auto repeated = std::find_if(recent, launches.end(), [&](const LoggedLaunch& launch) {
    return launch.accesses == accesses && history.is_in_same_stream(launch.first, task);
  });
  if (repeated != launches.end()) {
    shadow.bytes_of_launches -= repeated->bytes;
    launches.erase(repeated);
  }
  launches.push_back({task.first, accesses, accesses->bytes()});
  shadow.bytes_of_launches += launches.back().bytes;
  if (accesses->is_written()) shadow.highest_writer = std::max(shadow.highest_writer, task.first);
  const std::size_t room = kRoomForAnyArray + shadow.bytes / 2;
  if (shadow.bytes_of_launches > room) forget_launches(shadow, history, room);
}

}  // namespace workbook::sim
