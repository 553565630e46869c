#include "runtime/server/page_guard.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace workbook::runtime {
namespace {

/// A step takes tens of microseconds. After this many in a run, shared pages are simply opened.
constexpr std::uint64_t kMostSteps = 20'000;
/// Tried before a single page, so that filling a large buffer takes few faults.
constexpr std::uint64_t kStretchBytes = 256 << 10;
constexpr int kOpenPage = PROT_READ | PROT_WRITE;

AccessType access_type_of(HostAccess access) {
  if (access == HostAccess::load) return AccessType::load;
  return access == HostAccess::atomic ? AccessType::atomic : AccessType::store;
}

}  // namespace

void PageGuard::protect(Address start, Address end, int protection) {
  link_.add({Action::protect, static_cast<std::uint32_t>(protection), page_start(start),
             page_end(end) - page_start(start)});
}

void PageGuard::close(const ProgramAllocation& allocation, Address start, std::uint64_t bytes,
                      const Clock& clock) {
  Guarded& guarded = guarded_[allocation.start];
  guarded.end = allocation.end();
  join_clock(guarded.work, clock);
  if (guarded.all_closed) return;
  guarded.all_closed = bytes == allocation.bytes;
  protect(start, start + bytes, PROT_NONE);
}

void PageGuard::open_finished(const Clock& host) {
  for (auto next = guarded_.begin(); next != guarded_.end();) {
    if (clock_covers(host, next->second.work)) {
      protect(next->first, next->second.end, kOpenPage);
      next = guarded_.erase(next);
    } else {
      ++next;
    }
  }
}

std::vector<Finding> PageGuard::races_of(const ProgramAllocation& allocation, Address start,
                                         std::uint64_t bytes, HostAccess access,
                                         const StreamOrder& host) {
  if (!guarded_.contains(allocation.start)) return {};
  device_.host_access(start, std::min(bytes, allocation.end() - start), access_type_of(access),
                      host);
  return device_.take_transfer_findings();
}

AfterFault PageGuard::admit(const ProgramAllocation& allocation, Address address, HostAccess made,
                            const StreamOrder& host) {
  const Address start = std::max(page_start(address), allocation.start);
  const auto would_race = [&](std::uint64_t bytes, HostAccess access) {
    return !races_of(allocation, start, bytes, access, host).empty();
  };
  const std::uint64_t rest_of_page = page_end(start + 1) - start;
  if (!would_race(rest_of_page, HostAccess::store)) {
    const std::uint64_t stretch = rest_of_page + kStretchBytes;
    open(allocation, start, would_race(stretch, HostAccess::store) ? 1 : stretch);
    return AfterFault::retry;
  }
  open(allocation, start, 1);
  if (made == HostAccess::load && !would_race(rest_of_page, HostAccess::load)) {
    protect(start, start + 1, PROT_READ);
    return AfterFault::retry;
  }
  return kCanStep && ++steps_ <= kMostSteps ? AfterFault::step : AfterFault::retry;
}

bool PageGuard::can_step() const { return kCanStep && steps_ < kMostSteps; }

void PageGuard::open(const ProgramAllocation& allocation, Address start, std::uint64_t bytes) {
  if (const auto found = guarded_.find(allocation.start); found != guarded_.end()) {
    found->second.all_closed = false;
  }
  protect(start, start + std::min(bytes, allocation.end() - start), kOpenPage);
}

void PageGuard::describe(Reply& reply) const {
  if (guarded_.empty()) return;
  reply.guarded_start = guarded_.begin()->first;
  reply.guarded_end = guarded_.rbegin()->second.end;
}

}  // namespace workbook::runtime
