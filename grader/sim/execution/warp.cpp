#include "sim/execution/warp.hpp"

#include <algorithm>
#include <utility>

#include "sim/checks/unwritten.hpp"
#include "sim/execution/launch_run.hpp"
#include "sim/instructions/collective.hpp"

namespace workbook::sim {
namespace {

constexpr std::uint32_t kPollingRoundsBeforeYield = 256;

LaneMask lanes_present(std::uint64_t threads, std::uint32_t warp) {
  return static_cast<LaneMask>(
      low_bits(std::min<std::uint64_t>(threads - warp * kWarpSize, kWarpSize)));
}

}  // namespace

Warp::Warp(LaunchRun& run, Block& block, std::uint32_t index)
    : registers{{nullptr, run.program.constants.data()}},
      run(run),
      block(block),
      index(index),
      present(lanes_present(run.launch.block.count(), index)),
      kernel_frame_(
          std::make_shared<Frame>(run, run.program.functions[run.program.kernel], nullptr, 0)) {}

void Warp::start() {
  live = present;
  kernel_frame_->start(live);
  waiting.push_back({.lanes = live, .frame = kernel_frame_});
  poll_ = last_poll_ = polling_rounds_ = 0;
}

void Warp::run_lanes() {
  while (running.lanes != 0 || choose_split()) interpret();
}

void Warp::interpret() {
  Frame& current = frame();
  registers.rows[0] = current.rows.data();
  const Instruction* const code = current.function.code.data();
  const Join* const join = running.join.get();
  const std::uint32_t stop = join != nullptr && join->frame == &current ? join->at : kNoJoin;
  const LaneMask lanes = running.lanes;
  Counters* const counters = run.line_counters.data();
  std::uint64_t executed = 0;

  for (std::uint32_t next = running.next; next != stop;) {
    const Instruction& instruction = code[next++];
    counters[instruction.line].warp_instructions += instruction.cost;
    executed += instruction.cost;
    if (current.marks.any()) [[unlikely]]
      follow_unwritten(*this, instruction, lanes);
    if (instruction.arithmetic != nullptr) {
      instruction.arithmetic(registers, instruction.operation, lanes);
      continue;
    }
    run.executed += std::exchange(executed, 0);
    running.next = next;
    if (!instruction.step(*this, instruction, lanes)) return;
    next = running.next;
  }
  run.executed += executed;
  running.next = stop;
  arrive_at_join();
}

void Warp::arrive_at_join() {
  const auto earlier = std::find_if(waiting.begin(), waiting.end(), [&](const Split& split) {
    return split.state == Split::State::at_join && split.join == running.join;
  });
  if (earlier != waiting.end()) {
    running.lanes |= earlier->lanes;
    waiting.erase(earlier);
  }
  if (running.lanes == (running.join->lanes & live)) {
    running.join = std::shared_ptr<Join>(running.join->outer);
  } else {
    suspend(Split::State::at_join);
  }
}

bool Warp::choose_split() {
  do {
    for (auto split = waiting.end(); split != waiting.begin();) {
      if ((--split)->state != Split::State::ready) continue;
      running = std::move(*split);
      waiting.erase(split);
      return true;
    }
  } while (!waiting.empty() && (release_from_join(true) || complete_collectives(*this) ||
                                release_from_join(false) || break_stuck_collective(*this)));
  return false;
}

bool Warp::release_from_join(bool complete_only) {
  // The innermost join first: its lanes are among those of the joins round it.
  Split* chosen = nullptr;
  for (Split& split : waiting) {
    if (split.state != Split::State::at_join) continue;
    if (complete_only && split.lanes != (split.join->lanes & live)) continue;
    if (chosen == nullptr || (split.join->lanes & ~chosen->join->lanes) == 0) chosen = &split;
  }
  if (chosen == nullptr) return false;
  chosen->join->lanes &= ~chosen->lanes;
  chosen->join = std::shared_ptr<Join>(chosen->join->outer);
  chosen->state = Split::State::ready;
  return true;
}

void Warp::merge_ready() {
  for (auto split = waiting.begin(); split != waiting.end(); ++split) {
    if (split->state != Split::State::ready) continue;
    for (auto other = split + 1; other != waiting.end(); ++other) {
      if (other->state == split->state && other->next == split->next &&
          other->frame == split->frame && other->join == split->join) {
        split->lanes |= std::exchange(other->lanes, 0);
      }
    }
  }
  std::erase_if(waiting, [](const Split& split) { return split.lanes == 0; });
}

bool Warp::has(Split::State state) const {
  return std::any_of(waiting.begin(), waiting.end(),
                     [state](const Split& split) { return split.state == state; });
}

void Warp::suspend(Split::State state) {
  running.state = state;
  waiting.push_back(std::exchange(running, {}));
}

void Warp::plan_join(std::uint32_t at) {
  const Join* const innermost = running.join.get();
  if (at == kNoJoin ||
      (innermost != nullptr && innermost->at == at && innermost->frame == &frame())) {
    return;
  }
  running.join = std::make_shared<Join>(Join{at, &frame(), running.lanes, std::move(running.join)});
}

Split& Warp::split_off(LaneMask lanes, std::uint32_t next) {
  running.lanes &= ~lanes;
  waiting.push_back({.next = next, .lanes = lanes, .frame = running.frame, .join = running.join});
  return waiting.back();
}

void Warp::exit_running() {
  live &= ~running.lanes;
  running = {};
}

bool Warp::should_yield() {
  if (poll_ == 0) return false;
  const bool saw_nothing_new = poll_ == last_poll_;
  last_poll_ = std::exchange(poll_, 0);
  return saw_nothing_new || ++polling_rounds_ % kPollingRoundsBeforeYield == 0;
}

Site Warp::site_of(const Instruction& instruction, const Frame& frame) const {
  Site site = run.program.lines[instruction.line];
  for (const Frame* callee = &frame; site == 0 && callee->caller; callee = callee->caller.get()) {
    site = run.program.lines[callee->call_instruction().line];
  }
  return site;
}

}  // namespace workbook::sim
