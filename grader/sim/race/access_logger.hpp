// Logs one thread's accesses to global memory, a block at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/race/block_claims.hpp"
#include "sim/race/launch_accesses.hpp"

namespace workbook::sim {

class AccessLogger {
 public:
  /// Without `proves` it only logs, and blocks may take turns.
  void begin_launch(LaunchAccesses& accesses, bool proves);

  void add(std::uint64_t block, std::uint32_t warp, Site site, AccessKind kind, std::uint32_t bytes,
           Epoch phase, const Footprint& footprint) {
    if (block != block_) [[unlikely]]
      begin_block(block);
    const std::uint32_t shift = std::countr_zero(bytes);
    const AccessRun::Source source{site, warp, static_cast<std::uint32_t>(kind), shift};
    Cursor& cursor = cursors_[warp * kCursorsPerWarp + site % kCursorsPerWarp];
    if (cursor.stamp == stamp_ && cursor.array->region == footprint.region) {
      AccessLog& log = cursor.array->part.log;
      AccessRun& run = log.runs[cursor.run];
      if (std::bit_cast<std::uint32_t>(run.source) == std::bit_cast<std::uint32_t>(source) &&
          run.lanes == footprint.lanes) {
        const LanePattern& pattern = log.patterns[run.pattern];
        const std::uint32_t offset = offset_by(pattern, footprint, shift);
        if (((footprint.contiguous && run.pattern == AccessRun::kAdjacent) ||
             fits(pattern, offset, footprint, shift)) &&
            extend(run, offset, phase)) {
          return;
        }
      }
    }
    begin_run(cursor, source, phase, footprint);
  }

  /// The launch looks at it, but not by an access that could race.
  void depend_on(const Region& region) { open(region); }

  struct ArrayPart {
    const Region* region;
    ArrayAccesses* whole;
    ArrayAccesses::Part part;
  };
  /// Ends a batch of blocks. Their claims stay in `claims()`.
  std::vector<ArrayPart> take_parts();
  ByteClaims& claims() { return block_claims_.claims; }
  /// It could not show that the blocks so far have no race, or has run out of room.
  bool has_failed() const { return has_failed_; }

 private:
  static constexpr std::uint32_t kCursorsPerWarp = 1024;

  struct OpenArray : ArrayPart {
    std::size_t next_look = 0;  ///< The size of log at which to see whether it is too large.
    bool is_in_block = false;
  };
  /// The last run of one warp at one site.
  struct Cursor {
    std::uint64_t stamp;
    OpenArray* array;
    std::uint32_t run, pattern;
  };

  static std::uint32_t offset_by(const LanePattern& pattern, const Footprint& footprint,
                                 std::uint32_t shift) {
    const std::uint32_t lane = first_lane(footprint.lanes);
    return footprint.offsets[lane] - (pattern.steps[lane] << shift);
  }
  static bool fits(const LanePattern& pattern, std::uint32_t offset, const Footprint& footprint,
                   std::uint32_t shift) {
    std::uint32_t strays = 0;
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      strays |= kLaneBits[lane] &
                (pattern.place(offset, lane, shift) == footprint.offsets[lane] ? 0 : kAllLanes);
    }
    return (strays & footprint.lanes) == 0;
  }
  static bool extend(AccessRun& run, std::uint32_t offset, Epoch phase) {
    if (run.count == 1) {
      run.stride = offset - run.offset;
      run.phase_stride = phase - run.phase;
    } else if (offset != run.offset + run.count * run.stride ||
               phase != run.phase + run.count * run.phase_stride || run.count == UINT32_MAX) {
      return false;
    }
    ++run.count;
    return true;
  }

  [[gnu::noinline]] void begin_block(std::uint64_t block);
  OpenArray& open(const Region& region);
  void close_block();
  void close_runs(OpenArray& array);
  [[gnu::noinline]] void begin_run(Cursor& cursor, AccessRun::Source source, Epoch phase,
                                   const Footprint& footprint);
  static std::uint32_t pattern_for(AccessLog& log, std::uint32_t hint, const Footprint& footprint,
                                   std::uint32_t shift);
  void make_room(OpenArray& array);

  LaunchAccesses* accesses_ = nullptr;
  bool proves_ = false, has_failed_ = false;
  std::uint64_t block_ = UINT64_MAX;
  /// It moves on whenever runs are closed. `batch_stamp_` is the first of this batch.
  std::uint64_t stamp_ = 0, batch_stamp_ = 0;
  ZeroedBuffer<Cursor> cursors_;
  std::unordered_map<const Region*, OpenArray> arrays_;
  std::vector<OpenArray*> arrays_of_block_;
  BlockClaims block_claims_;
};

}  // namespace workbook::sim
