// Numbers the places that a program calls from, so that source lines are looked up only if needed.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

class CallSites {
 public:
  using Frames = std::vector<std::uint32_t>;

  /// From 1. Once a program has called from very many places, all new ones share a number.
  int number(const Stack& stack) {
    Frames frames(stack.frames, stack.frames + std::min<std::size_t>(stack.depth, kMaxFrames));
    if (stacks_.size() >= kMostSites && !numbers_.contains(frames)) frames.clear();
    const auto [entry, added] = numbers_.try_emplace(std::move(frames), stacks_.size() + 1);
    if (added) stacks_.push_back(&entry->first);
    return entry->second;
  }

  /// Innermost first; empty for a number that was never given.
  std::span<const std::uint32_t> frames(int call) const {
    if (call < 1 || static_cast<std::size_t>(call) > stacks_.size()) return {};
    return *stacks_[call - 1];
  }

 private:
  static constexpr std::size_t kMostSites = 1 << 15;

  std::map<Frames, int> numbers_;
  std::vector<const Frames*> stacks_;
};

}  // namespace workbook::runtime
