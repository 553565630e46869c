// The race detector against a slow, plain vector-clock model, on seeded random programs.
#include <doctest/doctest.h>

#include <deque>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "sim/race/detector.hpp"

namespace workbook::sim {
namespace {

// The last warp is short.
constexpr std::uint32_t kBlocks = 3, kWarps = 3, kBlockThreads = 2 * kWarpSize + 4;
constexpr std::uint32_t kThreads = kBlocks * kBlockThreads, kBytes = 512;

using Clock = std::array<std::uint16_t, kThreads>;
using Threads = std::vector<std::uint32_t>;
/// The site and thread of each access.
using Races = std::set<std::array<std::uint32_t, 4>>;

void join(Clock& into, const Clock& from) {
  for (std::uint32_t i = 0; i < kThreads; ++i) into[i] = std::max(into[i], from[i]);
}

/// Keeps every access, and a whole clock for every thread.
class Model {
 public:
  struct Access {
    std::uint32_t thread;
    Site site;
    AccessKind kind;
    std::uint32_t start, bytes, tick = 0;
  };

  /// Of one instruction, whose lanes are not ordered with each other.
  Races races_of(const std::vector<Access>& accesses) const {
    Races races;
    for (const Access& later : accesses) {
      for (const auto* list : {&history_, &accesses}) {
        for (const Access& earlier : *list) {
          if (earlier.thread != later.thread && conflict(earlier, later) &&
              (list == &accesses || earlier.tick > threads_[later.thread].clock[earlier.thread])) {
            races.insert({earlier.site, earlier.thread, later.site, later.thread});
          }
        }
      }
    }
    return races;
  }

  void make(const std::vector<Access>& accesses) {
    for (Access access : accesses) {
      access.tick = ++threads_[access.thread].clock[access.thread];
      history_.push_back(access);
    }
  }

  void arrive(std::uint32_t barrier, const Threads& threads) {
    for (const std::uint32_t thread : threads) barriers_[barrier].take_in(threads_[thread]);
  }
  void depart(std::uint32_t barrier, const Threads& threads) {
    for (const std::uint32_t thread : threads) threads_[thread].take_in(barriers_[barrier]);
    barriers_.erase(barrier);
  }
  void meet(const Threads& threads) {
    arrive(kBlocks, threads);
    depart(kBlocks, threads);
  }

  void fence(std::uint32_t thread, Scope scope) {
    Thread& fencing = threads_[thread];
    fencing.for_block = fencing.clock;
    if (scope == Scope::device) fencing.for_device = fencing.clock;
  }

  void publish(std::uint32_t thread, const BlockClocks::StrongAccess& access) {
    const Thread& own = threads_[thread];
    auto& flag = flags_[access.address];
    if (access.replaces) flag = {};
    join(flag[thread / kBlockThreads], access.releases ? own.clock : own.for_block);
    if (access.scope != Scope::device) return;
    join(flag[kBlocks], access.releases ? own.clock : own.for_device);
  }

  void acquire(std::uint32_t thread, std::uint64_t address) {
    join(threads_[thread].clock, flags_[address][kBlocks]);
    join(threads_[thread].clock, flags_[address][thread / kBlockThreads]);
  }

 private:
  struct Thread {
    Clock clock{}, for_block{}, for_device{};

    void take_in(const Thread& other) {
      join(clock, other.clock);
      join(for_block, other.for_block);
      join(for_device, other.for_device);
    }
  };

  static bool conflict(const Access& a, const Access& b) {
    const bool both_in_scope = a.thread / kBlockThreads == b.thread / kBlockThreads ||
                               (!is_block_scoped(a.kind) && !is_block_scoped(b.kind));
    return a.start < b.start + b.bytes && b.start < a.start + a.bytes &&
           (writes(a.kind) || writes(b.kind)) &&
           !(is_strong(a.kind) && is_strong(b.kind) && both_in_scope);
  }

  std::vector<Thread> threads_{kThreads};
  std::map<std::uint32_t, Thread> barriers_;
  /// For each block, and last for the device.
  std::map<std::uint64_t, std::array<Clock, kBlocks + 1>> flags_;
  std::vector<Access> history_;
};

/// Runs the same random steps on the detector and on the model, up to the first race. It leaves out
/// most accesses that would race, so that long histories come before one.
class RandomProgram {
 public:
  RandomProgram(std::uint32_t seed, Scope ordering)
      : random_(seed),
        ordering_(ordering),
        shared_(pick(2) == 0),
        crowded_(pick(2) == 0),
        blocks_(crowded_ && ordering < Scope::device ? 1 : 1 + pick(kBlocks)) {
    detector_.begin_launch({}, {kBlocks}, {kBlockThreads}, ordering,
                           pick(4) == 0 ? FastPaths::off : FastPaths::on);
    for (std::uint32_t block = 0; block < kBlocks; ++block) {
      clocks_.emplace_back(&signals_, kBlockThreads)
          .restart(detector_.history.present().first, detector_.history.start_block(block));
      shadows_.emplace_back(kBytes, shared_);
    }
    constexpr Site kSteps = 150;
    for (Site site = 1; site <= kSteps && expected.empty() && reported.empty(); ++site) step(site);
  }

  Races expected, reported;

 private:
  struct Lanes {
    std::uint32_t block, warp;
    LaneMask mask;

    std::uint32_t in_block(std::uint32_t lane) const { return warp * kWarpSize + lane; }
    std::uint32_t thread(std::uint32_t lane) const {
      return block * kBlockThreads + in_block(lane);
    }
    Threads threads() const {
      Threads all;
      for (const std::uint32_t lane : EachLane{mask}) all.push_back(thread(lane));
      return all;
    }
  };

  std::uint32_t pick(std::uint32_t choices) { return random_() % choices; }
  static LaneMask whole(std::uint32_t warp) { return warp + 1 == kWarps ? 0xf : kAllLanes; }
  Lanes pick_lanes(std::uint32_t block) {
    const std::uint32_t warp = crowded_ && ordering_ == Scope::warp ? 0 : pick(kWarps);
    if (crowded_) return {block, warp, ordering_ == Scope::warp ? 1 + pick(7) : 1};
    return {block, warp, pick(3) == 0 ? whole(warp) : 1 + pick(7)};
  }

  void step(Site site) {
    const Lanes lanes = pick_lanes(pick(blocks_));
    const std::uint32_t kind = pick(20);
    if (kind == 0 && !crowded_) return block_barrier(lanes.block);
    if (kind <= 3 && ordering_ >= Scope::warp) {
      clocks_[lanes.block].warp_barrier(lanes.warp, lanes.mask);
      return model_.meet(lanes.threads());
    }
    if (kind <= 5 && ordering_ >= Scope::block) return named_barrier(lanes);
    if (kind <= 13 && ordering_ >= Scope::block) return signal(lanes);
    access(lanes, site);
  }

  void block_barrier(std::uint32_t block) {
    Threads all;
    for (std::uint32_t i = 0; i < kBlockThreads; ++i) all.push_back(block * kBlockThreads + i);
    model_.meet(all);
    clocks_[block].block_barrier();
  }

  /// The lanes arrive, and then perhaps others that wait.
  void named_barrier(Lanes lanes) {
    const std::uint32_t block = lanes.block;
    PerWarp<LaneMask> waiting{};
    Threads waiters;
    for (std::uint32_t left = pick(3);; --left, lanes = pick_lanes(block)) {
      clocks_[block].arrive(1, lanes.warp, lanes.mask);
      model_.arrive(block, lanes.threads());
      if (pick(3) != 0) {
        waiting[lanes.warp] |= lanes.mask;
        for (const std::uint32_t thread : lanes.threads()) waiters.push_back(thread);
      }
      if (left == 0) break;
    }
    if (waiters.empty()) return;
    clocks_[block].depart(1, waiting);
    model_.depart(block, waiters);
  }

  void signal(Lanes lanes) {
    BlockClocks& clocks = clocks_[lanes.block];
    const Scope scope = pick(4) == 0 ? Scope::block : ordering_;
    const std::uint32_t kind = pick(6);
    const BlockClocks::StrongAccess access{.address = kBytes + pick(2),
                                           .scope = pick(6) == 0 ? Scope::block : ordering_,
                                           .releases = pick(6) == 0,
                                           .replaces = pick(6) == 0};
    if (kind <= 1) clocks.fence(lanes.warp, lanes.mask, scope);
    if (kind >= 3) clocks.acquire(lanes.warp, lanes.mask, access);
    for (const std::uint32_t lane : EachLane{lanes.mask}) {
      if (kind <= 1) model_.fence(lanes.thread(lane), scope);
      if (kind >= 3) model_.acquire(lanes.thread(lane), access.address);
    }
    for (const std::uint32_t lane : EachLane{kind >= 1 && kind <= 3 ? lanes.mask : 0}) {
      clocks.publish(lanes.in_block(lane), access);
      model_.publish(lanes.thread(lane), access);
    }
  }

  void access(Lanes lanes, Site site) {
    using enum AccessKind;
    constexpr std::array kKinds{write, write, write, read,         read,        read,
                                read,  read,  read,  atomic_write, atomic_read, block_atomic_write};
    const AccessKind kind = kKinds[pick(kKinds.size())];
    const std::uint32_t bytes = pick(3) == 0 && !crowded_ ? 1 << pick(4) : 4;
    const std::uint32_t first =
        crowded_ ? 0 : pick(2) * kBytes / 2 + pick(2) * (bytes < 8 ? bytes : 0);
    Footprint footprint{.lanes = lanes.mask};
    std::vector<Model::Access> accesses;
    const std::uint32_t stride = crowded_ || pick(4) == 0 ? 0 : bytes;
    for (const std::uint32_t lane : EachLane{lanes.mask}) {
      footprint.offsets[lane] = first + lane * stride;
      accesses.push_back({lanes.thread(lane), site, kind,
                          footprint.offsets[lane] + (shared_ ? lanes.block * kBytes : 0), bytes});
    }
    const Races races = model_.races_of(accesses);
    constexpr std::uint32_t kRacesLeftOut = 24;
    // Those between few threads are the ones that are easy to miss.
    if (!races.empty() && pick(kRacesLeftOut * std::min<std::size_t>(races.size(), 4)) > 2) return;
    if (crowded_ && races.size() > 1) return;
    expected = races;
    model_.make(accesses);
    footprint.measure();
    footprint.find_run(bytes);
    detector_.check(shadows_[shared_ ? lanes.block : 0], clocks_[lanes.block],
                    {kind, site, lanes.warp * kWarpSize, bytes, footprint});
    for (const Race& race : std::exchange(detector_.races, {})) {
      if (race.excuse == Race::Excuse::unfenced_reader) continue;
      reported.insert({race.earlier.site, thread_of(race.earlier), site, thread_of(race.later)});
    }
  }

  std::uint32_t thread_of(const Accessor& accessor) const {
    const auto flat = static_cast<std::uint32_t>(accessor.thread - clocks_[0].first());
    return flat / kMaxThreadsPerBlock * kBlockThreads + flat % kMaxThreadsPerBlock;
  }

  std::mt19937 random_;
  Scope ordering_;
  bool shared_;
  bool crowded_;  ///< A few threads at one word, where a third accessor is what counts.
  std::uint32_t blocks_;
  Model model_;
  RaceDetector detector_;
  Signals signals_;
  std::deque<BlockClocks> clocks_;
  std::deque<Shadow> shadows_;
};

void compare_with_model(Scope ordering, std::uint32_t programs) {
  std::uint32_t racy = 0;
  for (std::uint32_t seed = 1; seed <= programs; ++seed) {
    const RandomProgram program(seed, ordering);
    CAPTURE(seed);
    REQUIRE(program.reported.empty() == program.expected.empty());
    for (const auto& race : program.reported) REQUIRE(program.expected.contains(race));
    racy += program.expected.empty() ? 0 : 1;
  }
  // Both verdicts must be common, or agreeing would prove little.
  CHECK(racy > programs / 50);
  CHECK(racy < programs - programs / 50);
}

constexpr std::uint32_t kQuickPrograms = 400;

}  // namespace

TEST_CASE("the race detector agrees with the model on block barriers") {
  compare_with_model(Scope::thread, kQuickPrograms);
}

TEST_CASE("the race detector agrees with the model on warp barriers") {
  compare_with_model(Scope::warp, kQuickPrograms);
}

TEST_CASE("the race detector agrees with the model on named barriers and block fences") {
  compare_with_model(Scope::block, kQuickPrograms);
}

TEST_CASE("the race detector agrees with the model on device fences") {
  compare_with_model(Scope::device, kQuickPrograms);
}

TEST_CASE("the race detector agrees with the model on many more programs" *
          doctest::test_suite("slow")) {
  for (const Scope scope : {Scope::thread, Scope::warp, Scope::block, Scope::device}) {
    compare_with_model(scope, 5 * kQuickPrograms);
  }
}

}  // namespace workbook::sim
