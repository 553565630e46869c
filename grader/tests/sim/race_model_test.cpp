// The race checker against a slow, plain vector-clock model, on seeded random programs.
#include <doctest/doctest.h>

#include <deque>
#include <map>
#include <random>
#include <set>

#include "sim/race/race.hpp"

namespace workbook::sim {
namespace {

constexpr std::uint32_t kBlocks = 3, kWarps = 2, kLanes = 3;
constexpr std::uint32_t kThreads = kBlocks * kWarps * kLanes, kBytes = 64;

using Clock = std::array<std::uint32_t, kThreads>;

void join(Clock& into, const Clock& from) {
  for (std::uint32_t i = 0; i < kThreads; ++i) into[i] = std::max(into[i], from[i]);
}

/// Keeps every access, and a whole clock for every thread.
class Model {
 public:
  void access(std::uint32_t thread, Site site, AccessClass type, std::uint32_t start,
              std::uint32_t bytes) {
    Clock& clock = threads_[thread].clock;
    ++clock[thread];
    for (const Past& past : history_) {
      if (past.start < start + bytes && start < past.start + past.bytes &&
          (writes(past.type) || writes(type)) && !(is_atomic(past.type) && is_atomic(type)) &&
          past.tick > clock[past.thread]) {
        races.insert({past.site, past.thread, site, thread});
      }
    }
    history_.push_back({thread, clock[thread], site, type, start, bytes});
  }

  void meet(const std::vector<std::uint32_t>& threads) {
    Thread all;
    for (const std::uint32_t thread : threads) {
      join(all.clock, threads_[thread].clock);
      join(all.for_block, threads_[thread].for_block);
      join(all.for_device, threads_[thread].for_device);
    }
    for (const std::uint32_t thread : threads) threads_[thread] = all;
  }

  void fence(std::uint32_t thread, Scope scope) {
    Thread& fencing = threads_[thread];
    fencing.for_block = fencing.clock;
    if (scope == Scope::device) fencing.for_device = fencing.clock;
  }

  void signal(std::uint32_t thread, std::uint32_t flag) {
    join(flags_[{flag, kBlocks}], threads_[thread].for_device);
    join(flags_[{flag, thread / (kWarps * kLanes)}], threads_[thread].for_block);
  }

  void await(std::uint32_t thread, std::uint32_t flag) {
    join(threads_[thread].clock, flags_[{flag, kBlocks}]);
    join(threads_[thread].clock, flags_[{flag, thread / (kWarps * kLanes)}]);
  }

  std::set<std::array<std::uint32_t, 4>> races;

 private:
  struct Thread {
    Clock clock{}, for_block{}, for_device{};
  };
  struct Past {
    std::uint32_t thread, tick;
    Site site;
    AccessClass type;
    std::uint32_t start, bytes;
  };
  std::array<Thread, kThreads> threads_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Clock> flags_;
  std::vector<Past> history_;
};

/// Runs the same random steps on the checker and on the model.
class RandomProgram {
 public:
  RandomProgram(std::uint32_t seed, bool barriers_only)
      : random_(seed),
        barriers_only_(barriers_only),
        shared_(pick(2) == 0),
        checker_(history_, barriers_only) {
    history_.begin({}, {kBlocks}, {kWarps * kWarpSize});
    for (std::uint32_t block = 0; block < kBlocks; ++block) {
      orders_.emplace_back(&releases_, kWarps).restart(history_.start_block(block));
      shadows_.emplace_back(kBytes);
    }
    const std::uint32_t blocks = 1 + pick(kBlocks), steps = 4 + pick(barriers_only ? 20 : 80);
    for (Site site = 1; site <= steps; ++site) step(pick(blocks), pick(kWarps), site);
  }

  Model model;
  std::set<std::array<std::uint32_t, 4>> reported;

 private:
  std::uint32_t pick(std::uint32_t choices) { return random_() % choices; }
  static std::uint32_t thread_of(std::uint32_t block, std::uint32_t warp, std::uint32_t lane) {
    return (block * kWarps + warp) * kLanes + lane;
  }
  std::uint32_t thread_of(ThreadId serial) const {
    const auto flat = static_cast<std::uint32_t>(serial - orders_[0].first());
    return thread_of(flat / kMaxThreadsPerBlock, flat % kMaxThreadsPerBlock / kWarpSize,
                     flat % kWarpSize);
  }

  void step(std::uint32_t block, std::uint32_t warp, Site site) {
    BlockOrder& order = orders_[block];
    const LaneMask lanes = 1 + pick((1 << kLanes) - 1);
    const std::uint32_t kind = pick(barriers_only_ ? 3 : 12), flag = pick(2);
    const Scope scope = pick(3) == 0 ? Scope::block : Scope::device;
    std::vector<std::uint32_t> threads;
    if (kind == 0) {
      for (std::uint32_t i = 0; i < kWarps * kLanes; ++i) threads.push_back(thread_of(block, 0, i));
      order.barrier();
    } else if (kind <= 2) {
      access(block, warp, lanes, site);
    } else if (kind <= 4) {
      for (const std::uint32_t lane : EachLane{lanes})
        threads.push_back(thread_of(block, warp, lane));
      order.warp_barrier(warp, lanes, lane_count(lanes) == kLanes);
    }
    model.meet(threads);
    for (const std::uint32_t lane : EachLane{kind > 4 ? lanes : 0}) {
      const std::uint32_t in_block = warp * kWarpSize + lane, thread = thread_of(block, warp, lane);
      if (kind <= 7) {
        order.fence(in_block, scope);
        model.fence(thread, scope);
      }
      if (kind >= 6 && kind <= 8) {
        order.atomic_write(in_block, flag, Scope::device);
        model.signal(thread, flag);
      }
      if (kind >= 9) {
        order.atomic_read(in_block, flag);
        model.await(thread, flag);
      }
    }
  }

  void access(std::uint32_t block, std::uint32_t warp, LaneMask lanes, Site site) {
    const auto type = static_cast<AccessClass>(pick(2) == 0 ? 0 : pick(kAccessClasses));
    const std::uint32_t bytes = 1 << pick(4);
    PerLane<std::uint32_t> offsets{};
    for (const std::uint32_t lane : EachLane{lanes}) {
      offsets[lane] = pick(kBytes / bytes) * bytes;
      model.access(thread_of(block, warp, lane), site, type,
                   offsets[lane] + (shared_ ? block * kBytes : 0), bytes);
    }
    checker_.check(shadows_[shared_ ? block : 0], orders_[block],
                   {type, shared_, site, warp * kWarpSize, lanes, bytes, offsets},
                   [&](const Race& race) {
                     std::array found{race.earlier.site, thread_of(race.earlier.thread), site,
                                      thread_of(race.later.thread)};
                     reported.insert(found);
                   });
  }

  std::mt19937 random_;
  bool barriers_only_, shared_;
  StreamHistory history_;
  Releases releases_;
  RaceChecker checker_;
  std::deque<BlockOrder> orders_;
  std::deque<Shadow> shadows_;
};

void compare_with_model(bool barriers_only) {
  constexpr std::uint32_t kPrograms = 3000;
  std::uint32_t racy = 0, missed = 0;
  for (std::uint32_t seed = 1; seed <= kPrograms; ++seed) {
    const RandomProgram program(seed, barriers_only);
    CAPTURE(seed);
    for (const auto& race : program.reported) REQUIRE(program.model.races.contains(race));
    racy += program.model.races.empty() ? 0 : 1;
    missed += program.reported.empty() != program.model.races.empty() ? 1 : 0;
  }
  // Both verdicts must be common, or agreeing would prove little.
  CHECK(racy > kPrograms / 10);
  CHECK(racy < kPrograms * 9 / 10);
  CHECK(missed <= (barriers_only ? 0 : racy / 100));
}

}  // namespace

TEST_CASE("with barriers alone, the race checker gives the model's verdict") {
  compare_with_model(true);
}

TEST_CASE("with warp barriers and fences too, every race that it reports is one") {
  compare_with_model(false);
}

}  // namespace workbook::sim
