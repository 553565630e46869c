// The interpreter's loop, and how lanes diverge and reconverge.
#include "sim/execution/warp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/execution/aligned.hpp"
#include "sim/execution/collectives.hpp"
#include "sim/execution/undefined_flow.hpp"

namespace workbook::sim {

bool Warp::run() {
  while (!preempted_ && (state_.running.lanes != 0 || choose_split())) interpret();
  state_.executed += launch().executed - turn_began_;
  return !preempted_;
}

void Warp::interpret() {
  Split& running = state_.running;
  LaunchState& launch = state_.launch;
  Frame& frame = state_.frame();
  Registers& registers = state_.registers;
  Checks& checks = checks_;
  registers.rows[0] = frame.rows.data();
  const Instruction* const code = frame.function.code.data();
  const Reconvergence* const planned = running.reconvergence.get();
  const std::uint32_t stop =
      planned != nullptr && planned->frame == &frame ? planned->at : kNoReconvergence;
  const LaneMask lanes = running.lanes;
  const bool watched = launch.steps_are_watched || state_.block.profiler != nullptr;
  std::uint64_t executed = 0;

  for (std::uint32_t next = running.next; next != stop;) {
    const Instruction& instruction = code[next++];
    checks.announce(event::Issued{instruction});
    executed += instruction.cost;
    if (watched || frame.undefined.any()) [[unlikely]] {
      if (watched) checks.announce(event::Step{issuer(instruction), lanes});
      if (frame.undefined.any()) follow_undefined(state_, checks, instruction, lanes);
    }
    if (instruction.arithmetic != nullptr) {
      instruction.arithmetic(registers, instruction.operation, lanes);
      continue;
    }
    launch.executed += std::exchange(executed, 0);
    running.next = next;
    if (!instruction.handler(*this, instruction, lanes)) return;
    next = running.next;
  }
  launch.executed += executed;
  running.next = stop;
  arrive_at_reconvergence();
}

bool Warp::choose_split() {
  std::vector<Split>& waiting = state_.waiting;
  do {
    for (auto split = waiting.end(); split != waiting.begin();) {
      if ((--split)->state != Split::State::ready) continue;
      state_.running.swap(*split);
      waiting.erase(split);
      return true;
    }
  } while (!waiting.empty() &&
           (leave_reconvergence(true) || complete_collectives(state_, checks_) ||
            complete_aligned(*this, state_) || leave_reconvergence(false) ||
            break_stuck_collective(state_, checks_)));
  if (state_.has(Split::State::at_aligned)) [[unlikely]]
    stop_at_stuck_aligned(state_);
  return false;
}

void Warp::arrive_at_reconvergence() {
  Split& running = state_.running;
  std::vector<Split>& waiting = state_.waiting;
  const auto earlier = std::find_if(waiting.begin(), waiting.end(), [&](const Split& split) {
    return split.state == Split::State::at_reconvergence &&
           split.reconvergence == running.reconvergence;
  });
  if (earlier != waiting.end()) {
    running.lanes |= earlier->lanes;
    waiting.erase(earlier);
  }
  if (running.lanes == (running.reconvergence->lanes & state_.live)) {
    running.reconvergence = std::shared_ptr(running.reconvergence->outer);
  } else {
    state_.suspend(Split::State::at_reconvergence);
  }
}

bool Warp::leave_reconvergence(bool complete_only) {
  // The innermost point first: its lanes are among those of the points round it.
  Split* chosen = nullptr;
  for (Split& split : state_.waiting) {
    if (split.state != Split::State::at_reconvergence) continue;
    const LaneMask expected = split.reconvergence->lanes;
    if (complete_only && split.lanes != (expected & state_.live)) continue;
    if (chosen == nullptr || (expected & ~chosen->reconvergence->lanes) == 0) chosen = &split;
  }
  if (chosen == nullptr) return false;
  chosen->reconvergence->lanes &= ~chosen->lanes;
  chosen->reconvergence = std::shared_ptr(chosen->reconvergence->outer);
  chosen->state = Split::State::ready;
  return true;
}

void Warp::plan_reconvergence(std::uint32_t at) {
  Split& running = state_.running;
  const Reconvergence* const innermost = running.reconvergence.get();
  if (at == kNoReconvergence ||
      (innermost != nullptr && innermost->at == at && innermost->frame == &frame())) {
    return;
  }
  running.reconvergence = std::make_shared<Reconvergence>(
      Reconvergence{at, &frame(), running.lanes, std::move(running.reconvergence)});
}

Split& Warp::split_off(LaneMask lanes, std::uint32_t next) {
  Split& running = state_.running;
  running.lanes &= ~lanes;
  Split& split = state_.waiting.emplace_back();
  split.next = next;
  split.lanes = lanes;
  split.frame = running.frame;
  split.reconvergence = running.reconvergence;
  return split;
}

bool Warp::part_lanes() {
  Split& running = state_.running;
  const LaneMask ahead = std::rotl(0x5555'5555U, launch().warp_policy.lane_order) & running.lanes;
  if (state_.drift.has_parted || ahead == 0 || ahead == running.lanes) return false;
  state_.drift.has_parted = true;
  split_off(running.lanes & ~ahead, --running.next);
  return true;
}

void Warp::note_polls(const Issuer& by, const MemoryForm& form, const Footprint& footprint) {
  // A block that reads more words than this in a round works; it does not wait.
  constexpr std::size_t kMostPolls = 4096;
  const Region& region = *footprint.region;
  std::vector<Poll>& polls = state_.block.new_polls;
  const bool listed = state_.block.watches_polls && region.array.space != MemorySpace::local &&
                      region.kind != Region::Kind::heap_block;
  const std::uint32_t bytes = std::min<std::uint32_t>(form.bytes(), sizeof(std::uint64_t));
  std::uint64_t digest = 0;
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    const std::uint32_t offset = footprint.offsets[lane];
    const std::uint64_t value = region.word_at(offset, bytes);
    digest = std::rotl(digest, 7) + (value ^ std::uint64_t{offset} << 32) * 0x9e37'79b9'7f4a'7c15;
    if (!listed || polls.size() == kMostPolls ||
        (!polls.empty() && polls.back().region == &region && polls.back().offset == offset)) {
      continue;
    }
    polls.push_back({&region, offset, bytes, value, by.first_thread + lane, by.site()});
  }
  state_.polling.saw(digest);
}

bool Warp::should_yield() {
  constexpr std::uint32_t kRoundsBeforeYield = 256;
  WarpState::Polling& polling = state_.polling;
  if (polling.seen == 0) return false;
  const bool saw_nothing_new = polling.seen == polling.seen_before;
  polling.seen_before = std::exchange(polling.seen, 0);
  return saw_nothing_new || ++polling.rounds % kRoundsBeforeYield == 0;
}

bool Warp::jump(const Instruction& instruction, std::uint32_t target) {
  const bool loops = target < state_.running.next;
  // This is what the compiler leaves of a wait for a variable that is not volatile.
  if (target + 1 == state_.running.next) state_.polling.saw(0);
  state_.running.next = target;
  if (!loops) return true;
  check_budget(instruction);
  if (!should_yield()) return true;
  state_.polling.retried = nullptr;
  state_.suspend(Split::State::yielded);
  return false;
}

bool Warp::branch(const Instruction& instruction, LaneMask taken) {
  const bool diverges = taken != 0 && taken != state_.running.lanes;
  checks_.announce(event::Branched{instruction, diverges});
  if (taken == 0) return true;
  const auto& form = instruction.as<BranchForm>();
  if (!diverges) return jump(instruction, form.targets[0]);
  check_budget(instruction);
  // Only __activemask() can tell whether lanes have reconverged.
  constexpr std::uint8_t kMostMissedReconvergences = 4;
  if (launch().warp_policy.drifts && launch().program.reads_active_mask &&
      state_.drift.missed_reconvergences < kMostMissedReconvergences) {
    ++state_.drift.missed_reconvergences;
  } else {
    plan_reconvergence(form.reconvergence);
  }
  Split& running = state_.running;
  if (launch().warp_policy.taken_first) {
    split_off(running.lanes & ~taken, std::exchange(running.next, form.targets[0]));
  } else {
    split_off(taken, form.targets[0]);
  }
  return false;
}

bool Warp::branch_by_table(const Instruction& instruction, Operand indices) {
  const auto& form = instruction.as<BranchForm>();
  const Split& running = state_.running;
  const auto with_first_index = [&] {
    return lanes_matching(running.lanes, [&](std::uint32_t lane) { return read(indices, lane); });
  };
  checks_.announce(event::Branched{instruction, with_first_index() != running.lanes});
  plan_reconvergence(form.reconvergence);
  while (true) {
    const std::uint64_t index = read(indices, first_lane(running.lanes));
    if (index >= form.targets.size()) {
      stop(LaunchStatus::trapped, instruction,
           {FindingKind::crash,
            fmt::format("a switch jumps to case {} of {}", index, form.targets.size())});
    }
    const LaneMask same = with_first_index();
    if (same == running.lanes) {
      jump(instruction, form.targets[index]);
      return false;
    }
    split_off(same, form.targets[index]);
  }
}

bool Warp::exit() {
  state_.live &= ~state_.running.lanes;
  state_.running = {};
  return false;
}

void Warp::stop(LaunchStatus status, const Instruction& instruction,
                const Complaint& complaint) const {
  const std::uint32_t thread = state_.first_thread() + first_lane(state_.running.lanes);
  throw LaunchStopped{status, block().finding_at(frame().site_of(instruction), thread, complaint)};
}

}  // namespace workbook::sim
