// The depth of a block's reduction or scan: its longest chain of dependent combining steps.
//
// Each thread has a depth, and each word that the block has written carries the depth of its
// writer. A thread that loads another thread's word goes one step past both. A step combines two
// values, so the second such load since the thread's last store joins the step of the first: a
// level of a tree is one step, and a loop over k values is k - 1. A shuffle is a step, and so is an
// atomic, which follows the one before it. Barriers play no part, so spare ones change nothing.
// Loading an input takes no step, since no thread of the block has written it.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "course/measures.hpp"
#include "device/probe.hpp"

namespace workbook {

class TreeDepth {
 public:
  void access(const WarpAccess& access);
  void shuffle(const WarpLanes& threads);
  void end_block(std::uint64_t block) { blocks_.erase(block); }
  const Peak& deepest() const { return deepest_; }

 private:
  struct Thread {
    std::uint32_t depth = 0;
    std::uint32_t loads = 0;  ///< Since its last store.
  };
  struct Word {
    std::uint32_t block = 0;  ///< Of its writer, from 1; 0 if the launch has not written it.
    std::uint32_t thread = 0;
    std::uint32_t depth = 0;
  };
  using Arrays = std::map<DevicePointer, std::vector<Word>>;
  struct Block {
    std::vector<Thread> threads;
    Arrays shared;
  };

  /// The 32 threads of a warp, by lane.
  static std::span<Thread> warp_of(Block& block, std::uint32_t first_thread);
  /// `own` is what the word becomes if this thread writes it, but for the depth.
  static void step(Thread& thread, Word& word, AccessType type, Word own);

  std::unordered_map<std::uint64_t, Block> blocks_;
  Arrays global_;
  Peak deepest_;
};

}  // namespace workbook
