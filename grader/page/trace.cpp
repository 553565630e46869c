#include "page/trace.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace workbook::page {
namespace {

/// Roughly what a node of a map costs, with its allocations.
constexpr std::size_t kNodeBytes = 128;
/// A block that strays is recorded past the limits, unless this many are wanted already.
constexpr std::size_t kMostWantedBlocks = 16;

bool leaves_its_array(const WarpAccess& access) {
  const auto last = static_cast<std::int64_t>(access.array.bytes) - access.bytes;
  for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
    const std::int64_t offset = access.offsets[std::countr_zero(lanes)];
    if (offset < 0 || offset > last) return true;
  }
  return false;
}

}  // namespace

bool Trace::touches(const TracedAccess& step, std::int64_t index) const {
  const AccessSite& site = sites[step.site];
  const std::int64_t size = arrays[site.array].element_bytes, start = index * size - step.base;
  const std::vector<std::int64_t>& offsets = patterns[step.pattern].offsets;
  return std::any_of(offsets.begin(), offsets.end(), [&](std::int64_t offset) {
    return offset < start + size && start < offset + site.bytes;
  });
}

std::vector<std::uint64_t> blocks_named(const std::vector<Finding>& findings,
                                        const LaunchTrace& launch) {
  std::vector<std::uint64_t> blocks;
  for (const Finding& finding : findings) {
    if (finding.grid != launch.grid || finding.block != launch.block) continue;
    for (const auto& thread : {finding.thread, finding.other_thread}) {
      if (thread) blocks.push_back(launch.grid.flat(thread->block));
    }
  }
  return blocks;
}

TraceRecorder::TraceRecorder(std::vector<Finding> known, TraceLimits limits)
    : known_(std::move(known)), limits_(limits) {}

bool TraceRecorder::wants(MemorySpace /*space*/, AccessType /*type*/) const { return true; }

void TraceRecorder::begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) {
  std::vector<LaunchTrace>& launches = trace_.launches;
  ++trace_.launch_count;
  const std::size_t alike =
      std::count_if(launches.begin(), launches.end(), [&](const LaunchTrace& other) {
        return other.kernel == kernel && other.grid == grid && other.block == block;
      });
  recording_ = launches.size() < limits_.launches && alike < limits_.launches_alike;
  if (!recording_) return;
  launches.push_back({trace_.launch_count, kernel, grid, block});
  bytes_before_launch_ = bytes_;
  wanted_blocks_ = blocks_named(known_, launches.back());
  wanted_blocks_.insert(wanted_blocks_.end(), {0, grid.count() - 1});
}

BlockTrace* TraceRecorder::admit(std::uint64_t block, bool strays) {
  LaunchTrace& launch = trace_.launches.back();
  if (const auto found = launch.blocks.find(block); found != launch.blocks.end()) {
    return &found->second;
  }
  const bool room = launch.complete && bytes_ < limits_.bytes &&
                    bytes_ - bytes_before_launch_ < limits_.launch_bytes;
  const bool wanted = std::count(wanted_blocks_.begin(), wanted_blocks_.end(), block) > 0;
  if (!room && !wanted && !(strays && wanted_blocks_.size() < kMostWantedBlocks)) {
    launch.complete = false;
    return nullptr;
  }
  bytes_ += kNodeBytes;
  BlockTrace& admitted = launch.blocks[block];
  if (!room && !wanted) {
    wanted_blocks_.push_back(block);
    admitted.dropped = 1;  // It may have been refused until now.
  }
  return &admitted;
}

std::uint32_t TraceRecorder::site_of(const WarpAccess& access) {
  const Array& array = access.array;
  const auto array_key = std::tie(array.space, array.address, array.bytes, array.name);
  auto known_array = array_numbers_.find(array_key);
  if (known_array == array_numbers_.end()) {
    known_array = array_numbers_.emplace(array_key, trace_.arrays.size()).first;
    Array& added = trace_.arrays.emplace_back(array);
    if (added.element_bytes == 0) added.element_bytes = std::max(1U, access.element_bytes);
    bytes_ += 2 * kNodeBytes;
  }
  const auto site_key = std::tie(known_array->second, access.type, access.bytes, access.where);
  auto known_site = site_numbers_.find(site_key);
  if (known_site == site_numbers_.end()) {
    known_site = site_numbers_.emplace(site_key, trace_.sites.size()).first;
    trace_.sites.push_back({known_array->second, access.type, access.where, access.bytes});
    bytes_ += 2 * kNodeBytes;
  }
  return known_site->second;
}

std::uint32_t TraceRecorder::current_pattern() {
  const auto [entry, added] = pattern_numbers_.try_emplace(pattern_, trace_.patterns.size());
  if (added) {
    trace_.patterns.push_back(pattern_);
    bytes_ += kNodeBytes + 2 * pattern_.offsets.size() * sizeof(std::int64_t);
  }
  return entry->second;
}

void TraceRecorder::observe(const WarpAccess& access) {
  if (!recording_ || access.lanes == 0) return;
  const bool strays = leaves_its_array(access);
  BlockTrace* const block = admit(access.block, strays);
  if (block == nullptr) return;
  const bool full = block->steps.size() >= limits_.block_steps || bytes_ >= 2 * limits_.bytes;
  if (full && (!strays || block->strayed)) {
    ++block->dropped;
    return;
  }
  const std::int64_t base = access.offsets[std::countr_zero(access.lanes)];
  pattern_.lanes = access.lanes;
  pattern_.offsets.clear();
  for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
    pattern_.offsets.push_back(access.offsets[std::countr_zero(lanes)] - base);
  }
  block->strayed |= strays;
  block->steps.push_back(
      {base, site_of(access), current_pattern(), access.first_thread / kWarpSize});
  bytes_ += sizeof(TracedAccess);
}

Trace TraceRecorder::take() {
  recording_ = false;
  return std::move(trace_);
}

}  // namespace workbook::page
