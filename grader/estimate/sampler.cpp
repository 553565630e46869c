#include "estimate/sampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "estimate/coalescing.hpp"

namespace workbook::estimate {
namespace {

/// In warp instructions and cache lines: for all typical blocks, and what is kept of any one.
constexpr std::uint64_t kSampleWork = 1'500'000, kMostBlockWork = 1'000'000;
constexpr std::uint64_t kMostTypicalBlocks = 96;
/// Later arrays count as the last of these.
constexpr std::size_t kMostTracedArrays = 256;

void widen(Extent& extent, std::uint64_t first, std::uint64_t last) {
  extent = {std::min(extent.first, first), std::max(extent.last, last)};
}

}  // namespace

Sampler::Sampler(MachineCode& code, Dim3 grid, Dim3 block)
    : code_(code),
      blocks_(grid.count()),
      warps_(std::max<std::uint64_t>(1, (block.count() + kWarpSize - 1) / kWarpSize)),
      most_warp_work_(kMostBlockWork / warps_) {}

bool Sampler::follows(std::uint64_t block) {
  if (!pilot_) pilot_ = block;
  if (!would_follow(block)) return false;
  followed_[block] = {{block, std::vector<WarpTrace>(warps_)}, std::vector<Cursor>(warps_)};
  return true;
}

bool Sampler::would_follow(std::uint64_t block) const {
  return block == pilot_ || block == 0 || block + 1 == blocks_ ||
         std::ranges::binary_search(typical_, block);
}

void Sampler::restart() {
  most_warp_work_ = kMostBlockWork / warps_;
  pilot_.reset();
  typical_.clear();
  followed_.clear();
  latest_ = nullptr;
  addresses_.clear();
  last_lines_.clear();
  extents_.clear();
}

void Sampler::plan(const BlockTrace& pilot) {
  const auto work = static_cast<double>(pilot.kept_steps + pilot.lines + 1) * pilot.stretch();
  pilot_is_enough_ = work > kSampleWork;
  if (pilot_is_enough_) return typical_.push_back(pilot.index);
  const std::uint64_t count = std::clamp<std::uint64_t>(
      static_cast<std::uint64_t>(kSampleWork / work), 1, std::min(kMostTypicalBlocks, blocks_));
  // One from each equal part, at places that no regular pattern in the grid keeps step with.
  for (std::uint64_t part = 0; part < count; ++part) {
    const double within = std::fmod(0.5 + static_cast<double>(part) * std::numbers::phi, 1);
    const double at = (static_cast<double>(part) + within) * static_cast<double>(blocks_) /
                      static_cast<double>(count);
    typical_.push_back(std::min(static_cast<std::uint64_t>(at), blocks_ - 1));
  }
  typical_.erase(std::unique(typical_.begin(), typical_.end()), typical_.end());
  most_warp_work_ = std::min(kMostBlockWork, 4 * kSampleWork / count) / warps_;
}

std::vector<std::uint64_t> Sampler::wanted_blocks() const {
  if (pilot_is_enough_) return {};
  std::vector<std::uint64_t> wanted = typical_;
  if (wanted.empty() || wanted.back() + 1 != blocks_) wanted.push_back(blocks_ - 1);
  std::erase(wanted, pilot_);
  return wanted;
}

Sampler::Cursor& Sampler::advance(const Place& place, std::uint32_t instruction, bool is_step) {
  if (latest_ == nullptr || latest_->trace.index != place.block)
    latest_ = &followed_.at(place.block);
  Cursor& cursor = latest_->cursors[place.warp];
  const std::uint32_t number = code_.instructions[instruction].segment;
  const Segment& segment = code_.segments[number];
  const bool goes_back = instruction < cursor.instruction ||
                         (instruction == cursor.instruction && cursor.stepped && is_step);
  if (number != cursor.segment || (goes_back && instruction < segment.head_end)) {
    WarpTrace& warp = latest_->trace.warps[place.warp];
    cursor.segment = number;
    cursor.is_full = cursor.kept_steps + warp.lines.size() >= most_warp_work_;
    if (!cursor.is_full) {
      warp.segments.push_back(number);
      warp.accesses.resize(warp.accesses.size() + segment.slots);
    }
  }
  cursor.stepped = is_step || (cursor.stepped && instruction == cursor.instruction);
  cursor.instruction = instruction;
  return cursor;
}

void Sampler::step(const Place& place, LaneMask lanes) {
  const std::uint32_t instruction = code_.find(place.function, place.instruction);
  Cursor& cursor = advance(place, instruction, true);
  cursor.kept_steps += cursor.is_full ? 0 : 1;
  BlockTrace& block = latest_->trace;
  const int active = std::popcount(lanes);
  ++block.steps;
  block.active_lanes += active;
  const InstructionInfo& info = code_.instructions[instruction];
  (info.is_double ? block.double_flops : block.flops) += info.flops * active;
}

void Sampler::access(const Place& place, const Access& access) {
  const std::uint32_t instruction = code_.find(place.function, place.instruction);
  const Cursor& cursor = advance(place, instruction, false);
  std::size_t array = 0;
  if (access.array.space == MemorySpace::global) {
    array = std::ranges::find(addresses_, access.array.address) - addresses_.begin();
    array = std::min(array, kMostTracedArrays - 1);
    if (array == addresses_.size()) {
      addresses_.push_back(access.array.address);
      extents_.emplace_back();
      last_lines_.push_back((access.array.bytes - 1) / kLineBytes);
    }
    const auto [lowest, highest] = std::ranges::minmax(access.offsets);
    const std::uint64_t first = lowest / kLineBytes, last = highest / kLineBytes;
    widen(extents_[array].all, first, last);
    if (access.type != AccessType::store) widen(extents_[array].read, first, last);
    if (access.type != AccessType::load) widen(extents_[array].written, first, last);
  }
  const InstructionInfo& info = code_.instructions[instruction];
  if (cursor.is_full || !info.slot) return;
  WarpTrace& warp = latest_->trace.warps[place.warp];
  TracedAccess& slot =
      warp.accesses[warp.accesses.size() - code_.segments[cursor.segment].slots + *info.slot];
  if (slot.kind != TracedAccess::Kind::none) return;  // An asynchronous copy counts as its load.
  slot = coalesce(access, info, warp.lines);
  slot.array = array;
  slot.instruction = instruction;
}

void Sampler::end_block(std::uint64_t block) {
  Followed& followed = followed_.at(block);
  followed.ended = true;
  for (const Cursor& cursor : followed.cursors) followed.trace.kept_steps += cursor.kept_steps;
  for (const WarpTrace& warp : followed.trace.warps) followed.trace.lines += warp.lines.size();
  if (block == pilot_) plan(followed.trace);
}

Sample Sampler::take() {
  // One block of many says nothing of how far the grid reaches.
  for (std::size_t i = 0; followed_.size() == 1 && blocks_ > 1 && i < extents_.size(); ++i) {
    for (Extent* extent : {&extents_[i].read, &extents_[i].written, &extents_[i].all}) {
      widen(*extent, 0, last_lines_[i]);
    }
  }
  Sample sample{.arrays = std::move(extents_)};
  for (auto& [index, followed] : followed_) {
    if (!followed.ended) continue;
    (std::ranges::binary_search(typical_, index) ? sample.blocks : sample.ends)
        .push_back(std::move(followed.trace));
  }
  if (sample.blocks.empty()) std::swap(sample.blocks, sample.ends);
  return sample;
}

}  // namespace workbook::estimate
