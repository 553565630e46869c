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
    const AccessRun::Source source{site, warp, static_cast<std::uint32_t>(kind),
                                   static_cast<std::uint32_t>(std::countr_zero(bytes))};
    Cursor& cursor = cursors_[warp * kCursorsPerWarp + site % kCursorsPerWarp];
    if (cursor.stamp == stamp_ && cursor.is_like(source, footprint) &&
        extend(cursor.array->part.log.runs[cursor.run], footprint.lowest + cursor.to_offset,
               phase)) {
      return;
    }
    add_in_general_(*this, cursor, source, phase, footprint);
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
    BlockClaims::Precedent precedent;
  };
  /// The last access of one warp at one site.
  struct Cursor {
    std::uint64_t stamp, shape;
    OpenArray* array;
    AccessRun::Source source;
    std::uint32_t run, pattern;
    std::uint32_t to_offset;  ///< From its lowest byte to where its pattern starts.

    /// Then its lanes and pattern are the same too.
    bool is_like(AccessRun::Source other, const Footprint& footprint) const {
      return footprint.has_shape(shape) && source == other && array->region == footprint.region;
    }
  };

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
  [[gnu::noinline]] OpenArray& open(const Region& region);
  void close_block();
  void close_runs(OpenArray& array);
  static void add_in_general(AccessLogger& logger, Cursor& cursor, AccessRun::Source source,
                             Epoch phase, const Footprint& footprint);
  void begin_run(Cursor& cursor, AccessRun::Source source, Epoch phase, const Footprint& footprint);
  [[gnu::noinline]] void make_room(OpenArray& array);

  decltype(&add_in_general) add_in_general_ = nullptr;  // In the build for this processor.
  LaunchAccesses* accesses_ = nullptr;
  bool proves_ = false, has_failed_ = false;
  std::uint64_t block_ = UINT64_MAX;
  /// It moves on whenever runs are closed. A cursor from before `first_stamp_` is of another log.
  std::uint64_t stamp_ = 0, first_stamp_ = 0;
  ZeroedBuffer<Cursor> cursors_;
  std::unordered_map<const Region*, OpenArray> arrays_;
  std::vector<OpenArray*> arrays_of_block_;
  BlockClaims block_claims_;
};

}  // namespace workbook::sim
