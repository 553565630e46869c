#include "sim/race/race.hpp"

#include <algorithm>

namespace workbook::sim {
namespace {

constexpr std::size_t kRememberedTransfers = 1 << 12;
constexpr AccessClass kWritesFirst[] = {AccessClass::write, AccessClass::atomic_write,
                                        AccessClass::read, AccessClass::atomic_read};

/// The latest copy that is not ordered before the present work and conflicts with `later`.
const Transfer* racing_transfer(const Shadow& shadow, const StreamHistory& history,
                                const Transfer& later) {
  for (auto next = shadow.transfers.rbegin();
       next != shadow.transfers.rend() && next->serial >= history.horizon(); ++next) {
    if ((writes(next->type) || writes(later.type)) && next->offset < later.offset + later.bytes &&
        later.offset < next->offset + next->bytes && next->serial < history.present().first &&
        !history.ordered(next->serial)) {
      return &*next;
    }
  }
  return nullptr;
}

/// One access of a warp, against one array's shadow.
class AccessCheck {
 public:
  AccessCheck(Shadow& shadow, const StreamHistory& history, const BlockOrder& order,
              const RacingAccess& access, bool barriers_only)
      : shadow_(shadow),
        history_(history),
        order_(order),
        access_(access),
        horizon_(access.shared ? order.first() : history.horizon()),
        warp_(order.first() + access.first_thread),
        barriers_only_(barriers_only) {
    shadow.narrow_cells_to(access.bytes);
    shift_ = shadow.cell_shift();
    cells_ = access.bytes >> shift_;
  }

  void against_transfers(const RaceChecker::Report& report) {
    if (shadow_.transfers.empty() || shadow_.transfers.back().serial < horizon_) return;
    for (const std::uint32_t lane : EachLane{access_.lanes}) {
      const std::uint64_t offset = access_.offsets[lane];
      if (const Transfer* transfer =
              racing_transfer(shadow_, history_, {0, offset, access_.bytes, access_.type})) {
        reported_ |= lane_bit(lane);
        report({{transfer->serial}, accessor(lane), transfer->type, access_.type, offset});
      }
    }
  }

  void against_other_classes(const RaceChecker::Report& report) {
    for (const AccessClass type : kWritesFirst) {
      if (type == access_.type || !may_conflict(type) || all_ordered(type)) continue;
      for (const Plane& plane : shadow_.planes(type)) {
        if (is_settled(plane)) continue;
        for_each_cell(access_.lanes, [&](std::uint32_t lane, std::uint64_t cell) {
          if (!ordered(plane, cell, lane)) conflict(plane.at(cell), type, lane, cell, report);
        });
      }
    }
  }

  void remember(const RaceChecker::Report& report) {
    const auto index = static_cast<int>(access_.type);
    const Plane& first = shadow_.plane_for(access_.type, 0, order_.now());
    if (!remember_all_at_once(first)) remember_each(first, report);
    shadow_.latest[index] = {warp_, access_.site, order_.now()};
    shadow_.highest[index] = std::max(shadow_.highest[index], warp_);
  }

 private:
  /// For a contiguous access: whether `plane` has only accessors of earlier, ordered work there.
  bool is_settled(const Plane& plane) const {
    if (!plane.who) return true;
    if (!access_.contiguous) return false;
    const std::uint64_t* who = &plane.who[access_.offsets[0] >> shift_];
    std::uint64_t all = UINT64_MAX;
    // Halved, so that the difference has a sign.
    const std::uint64_t limit = Plane::pack(horizon_, 0) / 2;
    for (std::uint32_t cell = 0; cell < cells_ * kWarpSize; ++cell) all &= who[cell] / 2 - limit;
    return all >> 63 != 0;
  }

  bool remember_all_at_once(const Plane& first) {
    if (!access_.contiguous || cells_ != 1) return false;
    if (!all_ordered(access_.type) &&
        !(is_settled(first) && is_settled(shadow_.planes(access_.type)[1]))) {
      return false;
    }
    const std::uint64_t cell = access_.offsets[0] >> shift_;
    const std::uint64_t stamp = Plane::pack(warp_, access_.site);
    write_lanes<std::uint64_t>(&first.who[cell], kAllLanes, [stamp](std::uint32_t lane) {
      return stamp + Plane::pack(lane, 0);
    });
    if (first.when) std::fill_n(&first.when[cell], kWarpSize, order_.now());
    return true;
  }

  /// The lanes whose cells hold two blocks of this launch: whatever would race with this access
  /// races with one of those.
  LaneMask known_to_two_blocks(const Plane& first, const Plane& second) const {
    if (access_.shared || !second.who || !barriers_only_) return 0;
    const std::uint64_t launch = Plane::pack(history_.present().first, 0);
    constexpr std::uint64_t kOneBlock = Plane::pack(kMaxThreadsPerBlock, 0);
    const std::uint64_t *one = first.who.get(), *other = second.who.get();
    LaneMask known = access_.lanes;
    for_each_cell(access_.lanes, [&](std::uint32_t lane, std::uint64_t cell) {
      const std::uint64_t a = one[cell], b = other[cell];
      if (std::min(a, b) < launch || (a ^ b) < kOneBlock) known &= ~lane_bit(lane);
    });
    return known;
  }

  /// Lanes go one by one, since they may race with each other.
  void remember_each(const Plane& first, const RaceChecker::Report& report) {
    const Plane& second = shadow_.planes(access_.type)[1];
    const bool conflicts = may_conflict(access_.type);
    std::uint64_t* const who = first.who.get();
    const LaneMask lanes = access_.lanes & ~(conflicts ? 0 : known_to_two_blocks(first, second));
    for_each_cell(lanes,
                  [=, this, &first, &second, &report](std::uint32_t lane, std::uint64_t cell) {
                    if (conflicts && second.who && !ordered(second, cell, lane)) {
                      conflict(second.at(cell), access_.type, lane, cell, report);
                    }
                    if (ordered(first, cell, lane)) {
                      who[cell] = Plane::pack(warp_ + lane, access_.site);
                      if (first.when) first.when[cell] = order_.now();
                      return;
                    }
                    if (conflicts) conflict(first.at(cell), access_.type, lane, cell, report);
                    remember_second(first.thread_at(cell), lane, cell);
                  });
  }

  template <typename Visit>
  void for_each_cell(LaneMask lanes, const Visit& visit) const {
    const std::uint32_t shift = shift_;
    for (std::uint32_t part = 0; part < cells_; ++part) {
      for (const std::uint32_t lane : EachLane{lanes}) {
        visit(lane, std::uint64_t{access_.offsets[lane] >> shift} + part);
      }
    }
  }

  Accessor accessor(std::uint32_t lane) const { return {warp_ + lane, access_.site, order_.now()}; }

  bool may_conflict(AccessClass earlier) const {
    if (!writes(earlier) && !writes(access_.type)) return false;
    if (!is_atomic(earlier) || !is_atomic(access_.type)) return true;
    const Site sites = access_.site | shadow_.latest[static_cast<int>(earlier)].site;
    return (sites & ~kSiteMask) != 0;
  }

  bool all_ordered(AccessClass type) const {
    const auto index = static_cast<int>(type);
    return shadow_.highest[index] < horizon_ ||
           (access_.shared && shadow_.latest[index].time < order_.barrier_time());
  }

  bool ordered(const Plane& plane, std::uint64_t cell, std::uint32_t lane) const {
    const ThreadId earlier = plane.thread_at(cell);
    if (earlier < horizon_) return true;
    if (earlier < history_.present().first) return history_.ordered(earlier);
    return order_.ordered({earlier, 0, plane.when ? plane.when[cell] : 0},
                          access_.first_thread + lane);
  }

  /// The further apart two threads are, the fewer later accesses both are ordered before.
  int distance(ThreadId a, ThreadId b) const {
    if (block_of(a) == block_of(b)) return warp_of(a) == warp_of(b) ? 0 : 1;
    return std::min(a, b) < history_.present().first && std::max(a, b) >= history_.present().first
               ? 3
               : 2;
  }

  void remember_second(ThreadId kept, std::uint32_t lane, std::uint64_t cell) {
    const Plane& ready = shadow_.planes(access_.type)[1];
    const Plane& second = ready.who && (ready.when || order_.now() == 0)
                              ? ready
                              : shadow_.plane_for(access_.type, 1, order_.now());
    if (distance(kept, warp_ + lane) >= distance(kept, second.thread_at(cell)) ||
        ordered(second, cell, lane)) {
      second.who[cell] = Plane::pack(warp_ + lane, access_.site);
      if (second.when) second.when[cell] = order_.now();
    }
  }

  [[gnu::noinline]] void conflict(const Accessor& earlier, AccessClass type, std::uint32_t lane,
                                  std::uint64_t cell, const RaceChecker::Report& report) {
    if (has_lane(reported_, lane)) return;
    const auto has_seen = [&](std::uint64_t offset) {
      return order_.has_seen_signal(earlier.thread, access_.array_address + offset,
                                    access_.first_thread + lane);
    };
    if (type == AccessClass::atomic_write &&
        (has_seen(cell << shift_) || has_seen(access_.offsets[lane])))
      return;
    if (is_atomic(type) && is_atomic(access_.type)) {
      const bool within_warp =
          (earlier.site & access_.site & kVolatileShared) != 0 && warp_of(earlier.thread) == warp_;
      const bool out_of_scope = ((earlier.site | access_.site) & kBlockScoped) != 0 &&
                                block_of(earlier.thread) != order_.first();
      if (!within_warp && !out_of_scope) return;
    }
    const bool same_value = type == access_.type && has_lane(access_.unchanged, lane);
    if (!same_value) reported_ |= lane_bit(lane);
    report({earlier, accessor(lane), type, access_.type, cell << shift_, same_value});
  }

  Shadow& shadow_;
  const StreamHistory& history_;
  const BlockOrder& order_;
  const RacingAccess& access_;
  const ThreadId horizon_, warp_;
  const bool barriers_only_;
  std::uint32_t shift_ = 0, cells_ = 0;
  LaneMask reported_ = 0;
};

}  // namespace

void RaceChecker::check_now(Shadow& shadow, const BlockOrder& order, const RacingAccess& access,
                            const Report& report) const {
  if (shadow.deferred_time == order.now()) {
    for (const DeferredRead& read : shadow.deferred_reads) {
      PerLane<std::uint32_t> offsets;
      std::copy(read.offsets.begin(), read.offsets.end(), offsets.begin());
      const auto first_thread = static_cast<std::uint32_t>(read.warp - order.first());
      const RacingAccess deferred{AccessClass::read, true,       read.site, first_thread,
                                  read.lanes,        read.bytes, offsets};
      AccessCheck(shadow, history_, order, deferred, barriers_only_).remember(report);
    }
  }
  shadow.deferred_reads.clear();

  AccessCheck check(shadow, history_, order, access, barriers_only_);
  check.against_transfers(report);
  check.against_other_classes(report);
  check.remember(report);
}

std::optional<Race> race_of_transfer(const Shadow& shadow, const StreamHistory& history,
                                     const Transfer& transfer) {
  const Accessor later{transfer.serial};
  if (transfer.bytes == 0) return std::nullopt;
  for (const AccessClass type : kWritesFirst) {
    if (!writes(type) && !writes(transfer.type)) continue;
    if (is_atomic(type) && is_atomic(transfer.type)) continue;
    if (shadow.highest[static_cast<int>(type)] < history.horizon()) continue;
    const std::uint32_t shift = shadow.cell_shift();
    for (const Plane& plane : shadow.planes(type)) {
      if (!plane.who) continue;
      const std::uint64_t last = (transfer.offset + transfer.bytes - 1) >> shift;
      for (std::uint64_t cell = transfer.offset >> shift; cell <= last; ++cell) {
        if (history.ordered(plane.thread_at(cell))) continue;
        return Race{plane.at(cell), later, type, transfer.type, cell << shift};
      }
    }
  }
  const Transfer* earlier = racing_transfer(shadow, history, transfer);
  if (earlier == nullptr) return std::nullopt;
  return Race{{earlier->serial},
              later,
              earlier->type,
              transfer.type,
              std::max(earlier->offset, transfer.offset)};
}

void remember_transfer(Shadow& shadow, const Transfer& transfer) {
  std::vector<Transfer>& transfers = shadow.transfers;
  if (transfers.size() == 2 * kRememberedTransfers) {
    transfers.erase(transfers.begin(), transfers.begin() + kRememberedTransfers);
  }
  transfers.push_back(transfer);
}

}  // namespace workbook::sim
