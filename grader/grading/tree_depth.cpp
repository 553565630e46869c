#include "grading/tree_depth.hpp"

#include <algorithm>
#include <bit>

namespace workbook {

std::span<TreeDepth::Thread> TreeDepth::warp_of(Block& block, std::uint32_t first_thread) {
  block.threads.resize(std::max<std::size_t>(block.threads.size(), first_thread + kWarpSize));
  return std::span(block.threads).subspan(first_thread, kWarpSize);
}

void TreeDepth::step(Thread& thread, Word& word, AccessType type, Word own) {
  if (type != AccessType::store && word.block == own.block && word.thread != own.thread) {
    const bool joins_step = type == AccessType::load && ++thread.loads == 2;
    thread.depth = std::max(thread.depth + (joins_step ? 0 : 1), word.depth + 1);
  }
  if (type == AccessType::load) return;
  word = {own.block, own.thread, thread.depth};
  thread.loads = 0;
}

void TreeDepth::access(const WarpAccess& access) {
  constexpr std::uint64_t kWordBytes = 4;
  const Array& array = access.array;
  const bool global = array.space == MemorySpace::global;
  if (global && access.type == AccessType::load && !global_.contains(array.address)) return;

  Block& block = blocks_[access.block];
  std::vector<Word>& words = (global ? global_ : block.shared)[array.address];
  words.resize(std::max<std::size_t>(words.size(), array.bytes / kWordBytes + 1));
  const std::span<Thread> warp = warp_of(block, access.first_thread);
  std::uint32_t deepest = 0;
  for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const auto start = static_cast<std::uint64_t>(access.offsets[lane]);
    if (start >= array.bytes || array.bytes - start < access.bytes) continue;
    const Word own{static_cast<std::uint32_t>(access.block + 1), access.first_thread + lane};
    for (std::uint32_t at = 0; at < access.bytes; at += std::max(1U, access.element_bytes)) {
      step(warp[lane], words[(start + at) / kWordBytes], access.type, own);
    }
    deepest = std::max(deepest, warp[lane].depth);
  }
  if (deepest > deepest_.value) deepest_ = {deepest, access.where};
}

void TreeDepth::shuffle(const WarpLanes& threads) {
  const std::span<Thread> warp = warp_of(blocks_[threads.block], threads.first_thread);
  std::uint32_t depth = 0;
  for (LaneMask lanes = threads.lanes; lanes != 0; lanes &= lanes - 1) {
    depth = std::max(depth, warp[std::countr_zero(lanes)].depth + 1);
  }
  for (LaneMask lanes = threads.lanes; lanes != 0; lanes &= lanes - 1) {
    warp[std::countr_zero(lanes)] = {.depth = depth};
  }
  deepest_.value = std::max<std::uint64_t>(deepest_.value, depth);
}

}  // namespace workbook
