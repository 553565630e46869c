// A compact record of which threads touched which elements, kept within a bound on memory.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "device/probe.hpp"

namespace workbook::page {

/// A kind of access that a line of source makes to an array.
struct AccessSite {
  std::uint32_t array = 0;
  AccessType type = AccessType::load;
  SourceLine where;
  std::uint32_t bytes = 0;  ///< For each lane.
};

/// How a warp's lanes lie in memory. Nearly all warps share a few of these.
struct Pattern {
  LaneMask lanes = 0;
  std::vector<std::int64_t> offsets;  ///< Of the active lanes, in bytes from the first of them.

  auto operator<=>(const Pattern&) const = default;
};

/// One access by one warp.
struct TracedAccess {
  std::int64_t base = 0;  ///< The first active lane's offset in the array.
  std::uint32_t site = 0, pattern = 0, warp = 0;
};

struct BlockTrace {
  std::vector<TracedAccess> steps;  ///< In the order in which they ran.
  std::uint64_t dropped = 0;        ///< Steps that are left out.
  bool strayed = false;             ///< It reached outside an array.
};

struct LaunchTrace {
  std::uint64_t number = 0;  ///< Among all launches, from 1.
  std::string kernel;
  Dim3 grid, block;
  std::map<std::uint64_t, BlockTrace> blocks;
  bool complete = true;  ///< Then a block that is absent touched no memory.
};

struct Trace {
  std::vector<Array> arrays;  ///< `element_bytes` is never 0.
  std::vector<AccessSite> sites;
  std::vector<Pattern> patterns;
  std::vector<LaunchTrace> launches;
  std::uint64_t launch_count = 0;  ///< With those that were not recorded.

  /// Whether a lane of `step` touches the bytes of element `index` of its array.
  bool touches(const TracedAccess& step, std::int64_t index) const;
};

struct TraceLimits {
  std::size_t launches = 48, launches_alike = 6;
  /// Past either, only the first and last blocks and those in trouble are recorded.
  std::size_t bytes = 96 << 20, launch_bytes = 32 << 20;
  std::size_t block_steps = 1 << 18;
};

/// Records far more than a page can hold, since a program's trouble is known only after its run.
class TraceRecorder final : public Probe {
 public:
  /// `known` are the findings of an earlier run of the same work, whose blocks are always kept.
  explicit TraceRecorder(std::vector<Finding> known = {}, TraceLimits limits = {});

  bool wants(MemorySpace space, AccessType type) const override;
  void begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) override;
  void observe(const WarpAccess& access) override;

  /// Ends the recording.
  Trace take();

 private:
  BlockTrace* admit(std::uint64_t block, bool strays);
  std::uint32_t site_of(const WarpAccess& access);
  std::uint32_t current_pattern();

  std::vector<Finding> known_;
  TraceLimits limits_;
  Trace trace_;
  bool recording_ = false;
  std::vector<std::uint64_t> wanted_blocks_;
  std::size_t bytes_ = 0, bytes_before_launch_ = 0;
  Pattern pattern_;  ///< Of the access in hand; a member, to save an allocation for each.
  std::map<std::tuple<MemorySpace, DevicePointer, std::uint64_t, std::string>, std::uint32_t,
           std::less<>>
      array_numbers_;
  std::map<std::tuple<std::uint32_t, AccessType, std::uint32_t, SourceLine>, std::uint32_t,
           std::less<>>
      site_numbers_;
  std::map<Pattern, std::uint32_t> pattern_numbers_;
};

/// The flat indices of the blocks that `findings` name in launches of this shape.
std::vector<std::uint64_t> blocks_named(const std::vector<Finding>& findings,
                                        const LaunchTrace& launch);

}  // namespace workbook::page
