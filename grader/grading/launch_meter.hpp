// Takes the measures of a launch that counters cannot give: see Observed.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "course/measures.hpp"
#include "grading/tree_depth.hpp"

namespace workbook {

class LaunchMeter {
 public:
  explicit LaunchMeter(const std::set<Observation>& wanted);

  bool wants(MemorySpace space, AccessType type) const;
  void access(const WarpAccess& access);
  void shuffle(const WarpLanes& threads);
  void print(const WarpLanes& threads);
  void end_block(std::uint64_t block);

  /// The most elements that one thread has read from the array that starts there.
  Peak thread_reads_of(DevicePointer array) const;
  /// Also makes it ready for the next launch. `traffic` is left empty.
  Observed take();

 private:
  /// A count for each thread of the running blocks.
  class ThreadTally {
   public:
    void add(const WarpLanes& threads, std::uint64_t amount, const SourceLine& where);
    void end_block(std::uint64_t block) { blocks_.erase(block); }
    const Peak& peak() const { return peak_; }

   private:
    std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> blocks_;
    Peak peak_;
  };

  void count_atomic(const WarpAccess& access);

  bool wants_atomics_, wants_reads_, wants_prints_, wants_depth_;
  Observed atomics_;
  ThreadTally reads_, prints_;
  std::map<DevicePointer, ThreadTally> array_reads_;
  TreeDepth depth_;
};

}  // namespace workbook
