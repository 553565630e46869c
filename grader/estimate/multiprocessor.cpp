#include "estimate/multiprocessor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>

namespace workbook::estimate {
namespace {

constexpr std::uint32_t kSchedulers = kTarget.multiprocessor.partitions;
constexpr std::size_t kPipes = static_cast<std::size_t>(Unit::either);
/// A scheduler stays with a warp that is ready within this many cycles of any other.
constexpr double kGreedCycles = 12;

struct Pipe {
  double interval, latency;
  Limit limit;
};

struct Readiness {
  double at = 0;
  std::uint32_t instruction = 0;  ///< That gives the value.
};

struct RunningWarp {
  const WarpTrace* trace = nullptr;
  std::uint64_t copy = 0;
  std::uint32_t scheduler = 0;
  std::size_t next_segment = 0, last_segment = 0, first_access = 0, next_access = 0;
  const Sequence* sequence = nullptr;
  std::size_t operation = 0, spills = 0;
  bool jumps = false;  ///< After this sequence.
  double now = 0;
  std::vector<Readiness> results, registers;

  Readiness& operator[](Value value) {
    return value < kFirstRegister ? results[value] : registers[value - kFirstRegister];
  }
  Readiness latest_of(const std::vector<Value>& values) {
    Readiness latest;
    for (const Value value : values) {
      if ((*this)[value].at > latest.at) latest = (*this)[value];
    }
    return latest;
  }
};

struct RunningBlock {
  std::uint32_t live = 0;
  std::vector<std::uint32_t> at_barrier;
  double latest = 0;
};

class Multiprocessor {
 public:
  Multiprocessor(const Card& card, const MachineCode& code, const Sample& sample,
                 const Traffic& traffic, const Placement& placement,
                 std::span<const ReplayedBlock> blocks, double share)
      : card_(card),
        code_(code),
        waiting_(blocks),
        share_(share),
        warps_each_(blocks.front().trace->warps.size()),
        replay_{.costs = Costs(code.instructions.size())},
        memory_(card, code, sample, traffic, placement, replay_.costs),
        pipes_{{{card.fp32_interval, card.fp32_latency, Limit::fp32},
                {card.fp64_interval, card.fp64_latency, Limit::fp64},
                {card.integer_interval, card.integer_latency, Limit::integer},
                {card.multiply_interval, card.multiply_latency, Limit::fp32},
                {card.special_interval, card.special_latency, Limit::special}}},
        blocks_(std::min<std::size_t>(placement.resident, blocks.size())),
        warps_(blocks_.size() * warps_each_) {}

  Replay run() && {
    for (std::uint32_t slot = 0; slot < blocks_.size(); ++slot) start_block(slot, 0);
    while (!ready_.empty()) {
      const std::uint32_t index = ready_.top().second;
      ready_.pop();
      run_warp(index);
    }
    std::ranges::sort(replay_.block_ends);
    replay_.cycles = std::max(replay_.block_ends.back(), memory_.drained());
    return std::move(replay_);
  }

 private:
  void start_block(std::uint32_t slot, double now) {
    if (waiting_.empty()) return;
    const double start = dispatcher_.take(now, card_.block_interval);
    replay_.costs.add(0, Limit::blocks, card_.block_interval);
    blocks_[slot] = {warps_each_};
    // First warps often have more to do, and the card does not give them all to one scheduler.
    const std::uint32_t turn = warps_each_ % kSchedulers == 0 ? slot : 0;
    for (std::uint32_t i = 0; i < warps_each_; ++i) {
      RunningWarp& warp = warps_[slot * warps_each_ + i];
      const WarpTrace& trace = waiting_.front().trace->warps[i];
      const double segments = std::ceil(share_ * static_cast<double>(trace.segments.size()));
      warp = {.trace = &trace,
              .copy = waiting_.front().copy,
              .scheduler = (slot * warps_each_ + i + turn) % kSchedulers,
              .last_segment = static_cast<std::size_t>(segments),
              .now = start,
              .results = std::move(warp.results),
              .registers = std::move(warp.registers)};
      warp.registers.resize(code_.values - kFirstRegister);
      ready_.emplace(start, slot * warps_each_ + i);
    }
    waiting_ = waiting_.subspan(1);
  }

  /// False at the end of the trace.
  bool begin_sequence(RunningWarp& warp) const {
    if (warp.sequence != nullptr) {
      for (const auto& [reg, values] : warp.sequence->outputs) warp[reg] = warp.latest_of(values);
    }
    if (warp.next_segment >= warp.last_segment) return false;
    const auto upcoming = std::span(warp.trace->segments).subspan(warp.next_segment);
    const Segment& segment = code_.segments[upcoming[0]];
    const bool unrolled =
        segment.unrolled && upcoming.size() >= kUnrollFactor &&
        std::ranges::count(upcoming.first(kUnrollFactor), upcoming[0]) == kUnrollFactor;
    const std::size_t rounds = unrolled ? kUnrollFactor : 1;
    warp.sequence = unrolled ? &*segment.unrolled : &segment.once;
    warp.operation = 0;
    warp.jumps = upcoming.size() > rounds && upcoming[rounds] != upcoming[0] + 1;
    warp.next_segment += rounds;
    warp.first_access = std::exchange(warp.next_access, warp.next_access + rounds * segment.slots);
    if (warp.results.size() < warp.sequence->results) warp.results.resize(warp.sequence->results);
    return true;
  }

  void run_warp(std::uint32_t index) {
    RunningWarp& warp = warps_[index];
    while (true) {
      if (warp.sequence == nullptr || warp.operation == warp.sequence->operations.size()) {
        if (begin_sequence(warp)) continue;
        --blocks_[index / warps_each_].live;
        return stop_warp(index);
      }
      const Operation& operation = warp.sequence->operations[warp.operation];
      const Readiness operands = warp.latest_of(operation.reads);
      if (operands.at > warp.now) {
        replay_.costs.add(operands.instruction, Limit::latency, operands.at - warp.now);
        warp.now = operands.at;
      }
      if (!ready_.empty() && warp.now > ready_.top().first + kGreedCycles) {
        return ready_.emplace(warp.now, index);
      }
      ++warp.operation;
      const double done = issue(index, operation);
      if (operation.result != kNoValue) warp[operation.result] = {done, operation.instruction};
      if (operation.unit == Unit::barrier) {
        replay_.costs.add(operation.instruction, Limit::latency, card_.barrier_latency);
        blocks_[index / warps_each_].at_barrier.push_back(index);
        return stop_warp(index);
      }
    }
  }

  /// The warp has ended, or come to a barrier.
  void stop_warp(std::uint32_t index) {
    RunningBlock& block = blocks_[index / warps_each_];
    block.latest = std::max(block.latest, warps_[index].now);
    if (block.live == 0) {
      replay_.block_ends.push_back(block.latest);
      start_block(index / warps_each_, block.latest + card_.block_latency);
    } else if (block.at_barrier.size() == block.live) {
      for (const std::uint32_t waiter : std::exchange(block.at_barrier, {})) {
        warps_[waiter].now = block.latest + card_.barrier_latency;
        ready_.emplace(warps_[waiter].now, waiter);
      }
    }
  }

  /// Returns when its result is ready.
  double issue(std::uint32_t index, const Operation& operation) {
    RunningWarp& warp = warps_[index];
    const std::uint32_t instruction = operation.instruction;
    const double start = schedulers_[warp.scheduler].take(warp.now, operation.count);
    replay_.costs.add(instruction, Limit::issue, 1.0 * operation.count / kSchedulers);
    warp.now = start + operation.count;
    MemorySystem::Reply reply{start, start + operation.chain * card_.integer_latency};
    switch (operation.unit) {
      case Unit::issue:
      case Unit::barrier:
        break;
      case Unit::memory: {
        const TracedAccess& access = warp.trace->accesses[warp.first_access + operation.slot];
        const auto lines = std::span(warp.trace->lines).subspan(access.first_line, access.lines);
        reply = memory_.serve({access, lines, index, warp.copy}, start);
        break;
      }
      case Unit::shuffle:
        reply = memory_.occupy(instruction, Limit::shared, card_.shuffle_interval / kSchedulers,
                               card_.shuffle_latency, start);
        break;
      case Unit::spill:
        reply = spill(index, instruction, start);
        break;
      case Unit::fence:
      case Unit::branch: {
        // The measured loop also counted and compared.
        const double jump = std::max(0.0, card_.loop_latency - 2 * card_.integer_latency);
        const double branch = warp.jumps ? jump : jump / 2;
        const double wait = operation.unit == Unit::fence ? card_.dram_latency : branch;
        replay_.costs.add(instruction, Limit::latency, wait);
        reply.accepted += wait;
        break;
      }
      default:
        reply = compute(units_[warp.scheduler], operation, start);
    }
    warp.now = std::max(warp.now, reply.accepted);
    return reply.done;
  }

  /// A warp goes round the words that it spills, storing or loading as often as its code does.
  MemorySystem::Reply spill(std::uint32_t index, std::uint32_t instruction, double now) {
    constexpr std::uint32_t kFirstSpilledWord = 1 << 20;  // Past any local array.
    RunningWarp& warp = warps_[index];
    const std::uint64_t stores = code_.resources.spill_store_bytes / 4;
    const std::uint64_t all = stores + code_.resources.spill_load_bytes / 4, turn = warp.spills++;
    const std::uint64_t stored = turn * stores / all;
    const bool is_store = (turn + 1) * stores / all != stored;
    const LineUse line{kFirstSpilledWord + stored % std::max<std::uint64_t>(stores, 1), 0b1111};
    const TracedAccess access{
        .kind = is_store ? TracedAccess::Kind::local_store : TracedAccess::Kind::local_load,
        .passes = 1,
        .lines = 1,
        .instruction = instruction};
    return memory_.serve({access, {&line, 1}, index, 0}, now);
  }

  MemorySystem::Reply compute(std::array<Server, kPipes>& units, const Operation& operation,
                              double now) {
    constexpr auto kInteger = static_cast<std::size_t>(Unit::integer);
    constexpr auto kMultiply = static_cast<std::size_t>(Unit::multiply);
    auto unit = static_cast<std::size_t>(operation.unit);
    if (operation.unit == Unit::either) {
      unit = units[kInteger].free_at() <= std::max(now, units[kMultiply].free_at()) ? kInteger
                                                                                    : kMultiply;
    }
    const Pipe& pipe = pipes_.at(unit);
    const double cycles = operation.count * pipe.interval;
    const double start = units.at(unit).take(now, cycles);
    // Integer products take one of the two halves of the fp32 unit.
    replay_.costs.add(operation.instruction, pipe.limit,
                      cycles / kSchedulers / (unit == kMultiply ? 2 : 1));
    return {start, start + std::max(operation.chain * pipe.latency,
                                    cycles - pipe.interval + pipe.latency)};
  }

  const Card& card_;
  const MachineCode& code_;
  std::span<const ReplayedBlock> waiting_;
  const double share_;
  const std::uint32_t warps_each_;
  Replay replay_;
  MemorySystem memory_;
  const std::array<Pipe, kPipes> pipes_;
  std::array<Server, kSchedulers> schedulers_;
  std::array<std::array<Server, kPipes>, kSchedulers> units_;
  Server dispatcher_;
  std::vector<RunningBlock> blocks_;
  std::vector<RunningWarp> warps_;
  using Turn = std::pair<double, std::uint32_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> ready_;
};

}  // namespace

Replay replay(const Card& card, const MachineCode& code, const Sample& sample,
              const Traffic& traffic, const Placement& placement,
              std::span<const ReplayedBlock> blocks, double share) {
  return Multiprocessor(card, code, sample, traffic, placement, blocks, share).run();
}

}  // namespace workbook::estimate
