#include "sim/race/block_claims.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace workbook::sim {
namespace {

using Action = ByteClaims::Action;

auto place_of(const AccessRun& run) {
  return std::tuple(run.offset, run.pattern, run.bytes(), run.stride, run.places());
}

/// Leaves out lanes that add nothing, such as the read of `x[i] += 1`. Then most threads touch no
/// byte twice.
void drop_repeats(std::span<AccessRun> runs) {
  std::sort(runs.begin(), runs.end(), [](const AccessRun& a, const AccessRun& b) {
    if (a.offset != b.offset) return a.offset < b.offset;
    return std::tuple(place_of(a), std::uint32_t{a.source.warp}, a.kind()) <
           std::tuple(place_of(b), std::uint32_t{b.source.warp}, b.kind());
  });
  LaneMask read = 0, written_by_warp = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    AccessRun& run = runs[i];
    const bool same_place = i != 0 && place_of(runs[i - 1]) == place_of(run);
    if (!same_place) read = 0;
    if (!same_place || runs[i - 1].source.warp != run.source.warp) written_by_warp = 0;
    const bool write = writes(run.kind());
    run.lanes &= ~written_by_warp & (write ? kAllLanes : ~read);
    (write ? written_by_warp : read) |= run.lanes;
  }
}

/// How far `runs` lie from `model`, if that is all that tells them apart. Neither is empty.
std::optional<std::uint32_t> distance_between(std::span<const AccessRun> model,
                                              std::span<const AccessRun> runs) {
  const std::uint32_t moved = runs[0].offset - model[0].offset;
  const auto repeats = [moved](const AccessRun& earlier, const AccessRun& run) {
    return run.is_like(earlier) && run.offset == earlier.offset + moved;
  };
  return std::ranges::equal(model, runs, repeats) ? std::optional(moved) : std::nullopt;
}

}  // namespace

bool BlockClaims::add_block(DevicePointer array, AccessLog& log, Precedent& precedent) {
  Reach written;
  for (const AccessRun& run : log.open_runs()) {
    if (run.kind() == AccessKind::write) written.widen(run.reach());
  }
  near_.clear();
  for (AccessRun& run : log.open_runs()) {
    if (is_strong(run.kind())) continue;
    // A load through a read-only cache may conflict with its own thread's writes too.
    const bool is_cached = run.kind() != AccessKind::read && run.kind() != AccessKind::write;
    run.is_distant = is_cached || !written.meets(run.reach());
    if (!run.is_distant) near_.push_back(run);
  }
  if (near_.empty()) return true;
  if (const auto moved =
          precedent.runs.empty() ? std::nullopt : distance_between(precedent.runs, near_)) {
    return std::ranges::none_of(precedent.stripes, [&](const Stripes& stripes) {
      return stripes.apply<Action::test_and_add>(claims, array, log, *moved);
    });
  }
  constexpr std::size_t kMostRunsOfPrecedent = 4096;
  precedent.runs.clear();
  if (near_.size() <= kMostRunsOfPrecedent) precedent.runs = near_;
  array_ = array;
  log_ = &log;
  if (claim_if_disjoint(block_)) {
    precedent.stripes.swap(stripes_);
  } else {
    precedent.runs.clear();
    block_.clear();
    if (!claim_by_phase()) return false;
  }
  return !claims.absorb(block_);
}

/// Makes `stripes_` of `near_`. False if a byte is written and touched again, even by the same
/// thread.
bool BlockClaims::claim_if_disjoint(ByteClaims& into) {
  const std::span<AccessRun> runs = near_;
  const auto in_order = [](const AccessRun& a, const AccessRun& b) { return a.offset >= b.offset; };
  if (std::ranges::adjacent_find(runs, in_order) != runs.end()) drop_repeats(runs);
  stripes_.clear();
  for (const AccessRun& run : runs) {
    const Stripes next(*log_, run);
    if (run.lanes != 0 && (stripes_.empty() || !stripes_.back().try_join(next)))
      stripes_.push_back(next);
  }
  return std::ranges::none_of(stripes_, [&](const Stripes& stripes) {
    return stripes.apply<Action::test_and_add>(into, array_, *log_);
  });
}

/// A barrier orders all that is in different phases.
bool BlockClaims::claim_by_phase() {
  constexpr std::size_t kMostPieces = 1 << 20;
  pieces_.clear();
  for (const AccessRun& run : log_->open_runs()) {
    if (run.is_distant || is_strong(run.kind())) continue;
    if (run.phase_stride == 0) {
      pieces_.push_back(run);
      continue;
    }
    if (pieces_.size() + run.count > kMostPieces) return false;
    for (std::uint32_t i = 0; i < run.count; ++i) {
      AccessRun& piece = pieces_.emplace_back(run);
      piece.count = 1;
      piece.offset += i * run.stride;
      piece.phase += i * run.phase_stride;
      piece.stride = 0;
    }
  }
  std::ranges::sort(pieces_, {}, &AccessRun::phase);
  for (auto first = pieces_.begin(); first != pieces_.end();) {
    const auto end =
        std::ranges::upper_bound(first, pieces_.end(), first->phase, {}, &AccessRun::phase);
    near_.assign(first, end);
    if (!claim_if_disjoint(phase_)) {
      phase_.clear();
      std::ranges::sort(first, end, {}, [](const AccessRun& run) { return +run.source.warp; });
      if (!claim_by_thread({first, end})) return false;
    }
    block_.absorb(phase_);
    first = end;
  }
  return true;
}

/// The runs are in the order of their warps.
bool BlockClaims::claim_by_thread(std::span<const AccessRun> runs) {
  while (!runs.empty()) {
    std::size_t count = 0;
    LaneMask lanes = 0;
    for (; count < runs.size() && runs[count].source.warp == runs[0].source.warp; ++count) {
      lanes |= runs[count].lanes;
    }
    for (const std::uint32_t lane : EachLane{lanes}) {
      for (const Action action : {Action::test, Action::add}) {
        for (AccessRun run : runs.first(count)) {
          if ((run.lanes &= lane_bit(lane)) == 0) continue;
          const Stripes stripes(*log_, run);
          if (action == Action::add) {
            stripes.apply<Action::add>(phase_, array_, *log_);
          } else if (stripes.apply<Action::test>(phase_, array_, *log_)) {
            return false;
          }
        }
      }
    }
    runs = runs.subspan(count);
  }
  return true;
}

}  // namespace workbook::sim
