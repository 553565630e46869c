#include "sim/race/releases.hpp"

#include <algorithm>

namespace workbook::sim {

void merge_into(Acquired& into, const Acquired& from) {
  for (const auto& [log, length] : from) into[log] = std::max(into[log], length);
}

bool Release::covers(const Accessor& earlier) const {
  if (earlier.time < barrier_time) return true;
  if (warp_of(earlier.thread) != warp_of(thread)) return false;
  if (earlier.time < (earlier.thread == thread ? time : warp_time)) return true;
  return !lane_times.empty() && earlier.time < lane_times[earlier.thread % kWarpSize];
}

void Releases::publish(Channel channel, const std::shared_ptr<const Release>& release) {
  constexpr std::uint64_t kLogBytes = 400, kEntryBytes = 160, kLinkBytes = 100;
  const auto [known, added] = channels_.try_emplace(channel, logs_.size());
  if (added) {
    logs_.emplace_back();
    footprint_ += kLogBytes;
  }
  Log& log = logs_[known->second];
  std::vector<Entry>& entries = log.by_block[block_of(release->thread)];
  // A warp that polls publishes the same releases again and again.
  const auto recent = entries.end() - std::min<std::ptrdiff_t>(entries.size(), kMaxThreadsPerBlock);
  if (std::any_of(recent, entries.end(), [&](const Entry& e) { return e.release == release; })) {
    return;
  }
  entries.push_back({log.length, release});
  for (const auto& [other, length] : release->acquired) {
    if (other == known->second) continue;
    std::vector<Link>& links = log.links[other];
    if (links.empty() || links.back().length < length) links.push_back({log.length, length});
  }
  ++log.length;
  footprint_ += kEntryBytes + kLinkBytes * release->acquired.size();
}

void Releases::acquire(Channel channel, Acquired& into) const {
  if (const auto known = channels_.find(channel); known != channels_.end()) {
    into[known->second] = logs_[known->second].length;
  }
}

bool Releases::Log::holds(const Accessor& earlier, std::uint32_t prefix) const {
  const auto found = by_block.find(block_of(earlier.thread));
  if (found == by_block.end()) return false;
  return std::any_of(found->second.rbegin(), found->second.rend(), [&](const Entry& entry) {
    return entry.position < prefix && entry.release->covers(earlier);
  });
}

bool Releases::has_release(const Acquired& acquired, Channel channel, ThreadId thread) const {
  const auto known = channels_.find(channel);
  if (known == channels_.end()) return false;
  const auto prefix = acquired.find(known->second);
  const auto& by_block = logs_[known->second].by_block;
  const auto entries = by_block.find(block_of(thread));
  return prefix != acquired.end() && entries != by_block.end() &&
         std::any_of(entries->second.begin(), entries->second.end(), [&](const Entry& entry) {
           return entry.position < prefix->second && entry.release->thread == thread;
         });
}

bool Releases::covers(const Acquired& acquired, const Accessor& earlier) const {
  for (auto next = acquired.rbegin(); next != acquired.rend(); ++next) {
    if (logs_[next->first].holds(earlier, next->second)) return true;
  }
  Acquired reached = acquired;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pending(acquired.begin(), acquired.end());
  while (!pending.empty()) {
    const std::uint32_t prefix = pending.back().second;
    const Log& log = logs_[pending.back().first];
    pending.pop_back();
    for (const auto& [other, links] : log.links) {
      const auto end = std::partition_point(links.begin(), links.end(),
                                            [&](Link link) { return link.position < prefix; });
      if (end == links.begin() || std::prev(end)->length <= reached[other]) continue;
      const std::uint32_t length = reached[other] = std::prev(end)->length;
      if (logs_[other].holds(earlier, length)) return true;
      pending.emplace_back(other, length);
    }
  }
  return false;
}

}  // namespace workbook::sim
