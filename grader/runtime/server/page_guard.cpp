#include "runtime/server/page_guard.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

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

PageGuard::PageGuard(Device& device, ProgramLink& link) : device_(device), link_(link) {
  link.before_access = [this](Address start, std::uint64_t bytes) { open_for_call(start, bytes); };
}

void PageGuard::protect(ByteRange pages, ByteRange range, int protection) {
  const Address start = std::max(page_start(range.start), pages.start);
  const Address end = std::min(page_end(range.end), pages.end);
  if (start < end)
    link_.add({Action::protect, static_cast<std::uint32_t>(protection), start, end - start});
}

void PageGuard::open_for_call(Address start, std::uint64_t bytes) {
  for (auto next = guarded_.lower_bound(start + bytes); next != guarded_.begin();) {
    const auto& [key, guarded] = *--next;
    if (guarded.pages.end <= start) break;
    if (guarded.is_registered && opened_for_call_.insert(key).second)
      protect(guarded.pages, guarded.pages, kOpenPage);
  }
}

void PageGuard::close(const ProgramAllocation& allocation, Address start, std::uint64_t bytes,
                      const Clock& clock) {
  if (allocation.own_pages == ByteRange{}) return;
  Guarded& guarded = guarded_[allocation.start];
  guarded.pages = allocation.own_pages;
  guarded.is_registered = allocation.kind == MemoryKind::registered;
  join_clock(guarded.work, clock);
  if (guarded.all_closed) return;
  guarded.all_closed = bytes == allocation.bytes;
  protect(guarded.pages, {start, start + bytes}, PROT_NONE);
}

void PageGuard::open_finished(const Clock& host) {
  for (auto next = guarded_.begin(); next != guarded_.end();) {
    if (clock_covers(host, next->second.work)) {
      protect(next->second.pages, next->second.pages, kOpenPage);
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
  device_.host_access(allocation.on_device(start), std::min(bytes, allocation.end() - start),
                      access_type_of(access), host);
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
    protect(allocation.own_pages, {start, start + 1}, PROT_READ);
    return AfterFault::retry;
  }
  return kCanStep && ++steps_ <= kMostSteps ? AfterFault::step : AfterFault::retry;
}

bool PageGuard::can_step() const { return kCanStep && steps_ < kMostSteps; }

void PageGuard::open(const ProgramAllocation& allocation, Address start, std::uint64_t bytes) {
  if (const auto found = guarded_.find(allocation.start); found != guarded_.end()) {
    found->second.all_closed = false;
  }
  protect(allocation.own_pages, {start, start + std::min(bytes, allocation.end() - start)},
          kOpenPage);
}

void PageGuard::finish_call(Reply& reply) {
  for (const Address start : std::exchange(opened_for_call_, {})) {
    const auto found = guarded_.find(start);
    if (found != guarded_.end()) protect(found->second.pages, found->second.pages, PROT_NONE);
  }
  if (guarded_.empty()) return;
  reply.guarded_start = guarded_.begin()->first;
  reply.guarded_end = guarded_.rbegin()->second.pages.end;
}

}  // namespace workbook::runtime
