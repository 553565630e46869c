#include "sim/race/block_order.hpp"

#include <algorithm>
#include <utility>

namespace workbook::sim {

void BlockOrder::restart(ThreadId first) {
  if (now_ != 0) std::fill(warps_.begin(), warps_.end(), WarpOrder{});
  first_ = first;
  now_ = barrier_time_ = 0;
  threads_.clear();
  acquired_.clear();
  fences_.clear();
}

bool BlockOrder::ordered_by_signal(const Accessor& earlier, std::uint32_t thread) const {
  if (warp_of(earlier.thread) == warp_of(first_ + thread)) {
    const WarpOrder& warp = warps_[thread / kWarpSize];
    if (earlier.time < warp.time) return true;
    if (!warp.lane_times.empty() &&
        earlier.time < warp.lane_times[thread % kWarpSize][earlier.thread % kWarpSize]) {
      return true;
    }
  }
  return !threads_.empty() && (releases_.covers(acquired_, earlier) ||
                               releases_.covers(threads_[thread].acquired, earlier));
}

bool BlockOrder::has_seen_signal(ThreadId writer, std::uint64_t address,
                                 std::uint32_t thread) const {
  if (threads_.empty()) return false;
  for (const Acquired* acquired : {&acquired_, &threads_[thread].acquired}) {
    if (releases_.has_release(*acquired, {address, 0}, writer) ||
        releases_.has_release(*acquired, {address, first_}, writer)) {
      return true;
    }
  }
  return false;
}

BlockOrder::ThreadOrder& BlockOrder::thread_order(std::uint32_t thread) {
  threads_.resize(warps_.size() * kWarpSize);
  return threads_[thread];
}

void BlockOrder::pass_fences(const ThreadOrder& thread, Fences& into) {
  const auto pass = [&](const std::shared_ptr<const Release>& fence, Scope scope) {
    if (!fence) return;
    auto& latest = into[{fence->thread, scope}];
    if (!latest || latest->time < fence->time) latest = fence;
  };
  for (const auto& [key, fence] : thread.of_others) pass(fence, key.second);
  pass(thread.block_fence, Scope::block);
  pass(thread.device_fence, Scope::device);
}

void BlockOrder::barrier() {
  barrier_time_ = ++now_;
  for (ThreadOrder& thread : threads_) {
    merge_into(acquired_, thread.acquired);
    thread.acquired.clear();
    pass_fences(thread, fences_);
    thread.of_others.clear();
  }
}

void BlockOrder::warp_barrier(std::uint32_t warp, LaneMask lanes, bool whole) {
  WarpOrder& order = warps_[warp];
  ++now_;
  if (whole) {
    order.time = now_;
  } else {
    order.lane_times.resize(kWarpSize);
    PerLane<Epoch> seen{};
    for (const std::uint32_t lane : EachLane{lanes}) {
      for (std::uint32_t other = 0; other < kWarpSize; ++other) {
        seen[other] =
            has_lane(lanes, other) ? now_ : std::max(seen[other], order.lane_times[lane][other]);
      }
    }
    for (const std::uint32_t lane : EachLane{lanes}) order.lane_times[lane] = seen;
  }
  if (threads_.empty()) return;
  Acquired together;
  ThreadOrder* const members = &threads_[std::size_t{warp} * kWarpSize];
  for (const std::uint32_t lane : EachLane{lanes}) merge_into(together, members[lane].acquired);
  for (const std::uint32_t lane : EachLane{lanes}) members[lane].acquired = together;
  Fences fences;
  for (const std::uint32_t lane : EachLane{lanes}) pass_fences(members[lane], fences);
  for (const std::uint32_t lane : EachLane{lanes}) members[lane].of_others = fences;
}

std::shared_ptr<const Release> BlockOrder::snapshot(std::uint32_t thread) {
  const WarpOrder& warp = warps_[thread / kWarpSize];
  Release release{first_ + thread, ++now_, warp.time, barrier_time_, {}, acquired_};
  if (!warp.lane_times.empty()) {
    const PerLane<Epoch>& seen = warp.lane_times[thread % kWarpSize];
    release.lane_times.assign(seen.begin(), seen.end());
  }
  merge_into(release.acquired, thread_order(thread).acquired);
  return std::make_shared<const Release>(std::move(release));
}

void BlockOrder::fence(std::uint32_t thread, Scope scope) {
  ThreadOrder& order = thread_order(thread);
  order.block_fence = snapshot(thread);
  if (scope == Scope::device) order.device_fence = order.block_fence;
}

void BlockOrder::atomic_write(std::uint32_t thread, std::uint64_t address, Scope scope) {
  if (threads_.empty()) return;
  const ThreadOrder& order = threads_[thread];
  const bool to_device = scope == Scope::device && order.device_fence;
  if (to_device) releases_.publish({address, 0}, order.device_fence);
  if (order.block_fence && !(to_device && order.block_fence == order.device_fence)) {
    releases_.publish({address, first_}, order.block_fence);
  }
  for (const Fences* fences : {&std::as_const(fences_), &order.of_others}) {
    for (const auto& [key, fence] : *fences) {
      const bool reaches_device = scope == Scope::device && key.second == Scope::device;
      releases_.publish({address, reaches_device ? 0 : first_}, fence);
    }
  }
}

void BlockOrder::release(std::uint32_t thread, std::uint64_t address, Scope scope) {
  releases_.publish({address, scope == Scope::device ? 0 : first_}, snapshot(thread));
}

void BlockOrder::atomic_read(std::uint32_t thread, std::uint64_t address) {
  if (releases_.empty()) return;
  Acquired& acquired = thread_order(thread).acquired;
  releases_.acquire({address, 0}, acquired);
  releases_.acquire({address, first_}, acquired);
}

}  // namespace workbook::sim
