// For each cell of an array, the earlier accessors of one kind that a later access may race with.
#pragma once

#include <cstdint>
#include <vector>

#include "device/memory_budget.hpp"
#include "sim/base/lanes.hpp"
#include "sim/base/touched_pages.hpp"
#include "sim/base/zeroed_buffer.hpp"
#include "sim/race/accessor.hpp"

namespace workbook::sim {

constexpr const char* kRaceRecord = "the race check's record of ";

/// The newest accessor of each cell is in a flat array, and older ones are in a list behind it.
/// Each part takes no memory until it is used.
class AccessorTable {
 public:
  AccessorTable(std::uint64_t cells, MemoryCharge charge)
      : cells_(cells),
        touched_(cells),
        charge_(std::move(charge)),
        who_(make_zeroed<std::uint64_t>(cells)) {
    update_charge();
  }

  /// Until this holds, `touch` comes before any change to a cell.
  bool is_all_touched() const { return touched_.are_all(); }
  void touch(std::uint64_t cell) {
    if (touched_.has(cell)) return;
    touched_.add(cell, 1);
    update_charge();
  }

  Accessor newest(std::uint64_t cell) const { return unpack(who_[cell], when_ ? when_[cell] : 0); }
  void set_newest(std::uint64_t cell, const Accessor& accessor) {
    who_[cell] = pack(accessor);
    if (when_ || accessor.epoch != 0) epochs()[cell] = accessor.epoch;
  }

  /// Says that the cell's accessors stand for any further one of their launch.
  void close(std::uint64_t cell) { who_[cell] |= kClosed; }
  /// Whether it was closed in the launch whose first thread this is, or later.
  bool is_closed(std::uint64_t cell, ThreadId launch) const {
    return who_[cell] >= (kClosed | pack({launch}));
  }

  /// Gives 32 cells in a row to the lanes of a warp; `first` is lane 0.
  void set_newest_of_warp(std::uint64_t cell, const Accessor& first) {
    write_lanes<std::uint64_t>(&who_[cell], kAllLanes, [who = pack(first)](std::uint32_t lane) {
      return who + (std::uint64_t{lane} << kSiteBits);
    });
    if (!when_ && first.epoch == 0) return;
    write_lanes<Epoch>(&epochs()[cell], kAllLanes, [&](std::uint32_t) { return first.epoch; });
  }
  /// Whether `count` cells in a row hold no accessor from `horizon` on.
  bool are_all_before(std::uint64_t cell, std::uint32_t count, ThreadId horizon) const {
    // Halved, so that the difference has a sign.
    const std::uint64_t limit = pack({horizon}) / 2;
    std::uint64_t all = UINT64_MAX;
    for (std::uint32_t i = 0; i < count; ++i) all &= who_[cell + i] / 2 - limit;
    return all >> 63 != 0 && !have_older(cell, count);
  }

  /// For 32 cells of shared memory in a row, and the lanes of a warp: whether each newest accessor
  /// is that same lane, or of an earlier block, or from before `barrier`.
  bool are_own_or_past(std::uint64_t cell, ThreadId warp, Epoch barrier) const {
    std::uint64_t others = 0;
    const auto look = [&](const auto& epoch_of) {
      for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
        const std::uint64_t apart = (who_[cell + lane] >> kSiteBits) ^ (warp + lane);
        others |= apart - 1 < kMaxThreadsPerBlock - 1 && epoch_of(lane) >= barrier ? 1 : 0;
      }
    };
    when_ ? look([&](std::uint32_t lane) { return when_[cell + lane]; })
          : look([](std::uint32_t) { return Epoch{}; });
    return others == 0;
  }
  bool have_older(std::uint64_t cell, std::uint32_t count) const {
    std::uint32_t lists = 0;
    for (std::uint32_t i = 0; heads_ && i < count; ++i) lists |= heads_[cell + i];
    return lists != 0;
  }

  /// A place in a cell's list of older accessors, newest first. 0 is its end.
  using Place = std::uint32_t;
  Place first_older(std::uint64_t cell) const { return heads_ ? heads_[cell] : 0; }
  Place next(Place place) const { return nodes_[place].next; }
  Accessor at(Place place) const { return unpack(nodes_[place].who, nodes_[place].when); }
  void replace(Place place, const Accessor& accessor) {
    nodes_[place] = {pack(accessor), accessor.epoch, nodes_[place].next};
    ++version_;
  }
  [[gnu::noinline]] void push_older(std::uint64_t cell, const Accessor& accessor);
  /// Removes what follows `place` in the list, or its first if `place` is 0.
  void remove_after(std::uint64_t cell, Place place);
  std::size_t older_count() const { return older_count_; }
  /// It changes whenever a list gains an accessor.
  std::uint64_t version() const { return version_; }

  /// Cuts each cell into 2^`by`, to make `cells` in all.
  [[gnu::noinline]] void split_cells(std::uint32_t by, std::uint64_t cells);

 private:
  struct Node {
    std::uint64_t who;
    Epoch when;
    Place next;
  };

  static constexpr std::uint64_t kClosed = std::uint64_t{1} << 63;

  static std::uint64_t pack(const Accessor& accessor) {
    return accessor.thread << kSiteBits | accessor.site;
  }
  static Accessor unpack(std::uint64_t who, Epoch when) {
    return {(who & ~kClosed) >> kSiteBits, static_cast<Site>(who % (1 << kSiteBits)), when};
  }
  Epoch* epochs() {
    if (!when_) {
      when_ = make_zeroed<Epoch>(cells_);
      update_charge();
    }
    return when_.get();
  }
  [[gnu::noinline]] void update_charge();

  std::uint64_t cells_;
  TouchedPages<19> touched_;
  MemoryCharge charge_;
  ZeroedBuffer<std::uint64_t> who_;
  ZeroedBuffer<Epoch> when_;
  ZeroedBuffer<Place> heads_;
  std::vector<Node> nodes_{1};
  Place free_ = 0;
  std::size_t older_count_ = 0;
  std::uint64_t version_ = 0;
};

}  // namespace workbook::sim
