#include "sim/checks/skipped_barriers.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

namespace workbook::sim {
namespace {

/// What the threads of one block have done at one barrier's place.
struct Passage {
  Site site = 0;
  PerWarp<LaneMask> before{};  ///< Last seen at code that stands before it.
  std::vector<std::uint32_t> passes = std::vector<std::uint32_t>(kMaxThreadsPerBlock);
  std::vector<std::uint32_t> skips = passes;
};

/// By function and instruction.
using Passages = std::map<std::pair<std::uint32_t, std::uint32_t>, Passage>;

LaneMask exited_lanes(const WarpState& warp) { return warp.present & ~warp.live; }

/// The lanes pass the barrier, and so each call that led to it.
void note_passing(const Issuer& by, LaneMask lanes) {
  const Instruction* instruction = &by.instruction;
  for (const Frame* frame = by.frame; frame != nullptr; frame = frame->caller.get()) {
    const Sites::Description& at = by.block.launch.device.sites[instruction->site];
    Passage& passage = by.block.annotations.get<Passages>()[{at.function, at.instruction}];
    passage.site = by.site();
    passage.before[by.first_thread / kWarpSize] &= ~lanes;
    for (const std::uint32_t lane : EachLane{lanes}) ++passage.passes[by.first_thread + lane];
    if (frame->caller) instruction = &frame->call_instruction();
  }
}

}  // namespace

void SkippedBarriers::on(const event::LaunchStarted& started) {
  const std::vector<Function>& functions = started.launch.program.functions;
  is_debug_ = std::any_of(functions.begin(), functions.end(), [](const Function& function) {
    return !function.barrier_places.empty();
  });
  started.watch_steps |= is_debug_;
  skipped_ = false;
}

void SkippedBarriers::on(const event::BlockStarted& started) const {
  if (is_debug_) started.block.annotations.get<Passages>().clear();
}

void SkippedBarriers::on(const event::Step& step) const {
  const Issuer& by = step.by;
  if (!is_debug_ || by.instruction.cost == 0) return;
  const Sites::Description& here = by.block.launch.device.sites[by.instruction.site];
  for (const ptx::BarrierPlace& place : by.frame->function.barrier_places) {
    Passage& passage = by.block.annotations.get<Passages>()[{here.function, place.at}];
    LaneMask& before = passage.before[by.first_thread / kWarpSize];
    if (here.instruction <= place.at) {
      before |= step.lanes;
      if (here.instruction == place.at &&
          std::holds_alternative<BarrierForm>(by.instruction.form)) {
        note_passing(by, step.lanes);
      }
    } else if (place.follows[here.instruction]) {
      for (const std::uint32_t lane : EachLane{step.lanes & before}) {
        ++passage.skips[by.first_thread + lane];
      }
      before &= ~step.lanes;
    }
  }
}

bool SkippedBarriers::report_skips(const Issuer& waiter, std::uint32_t lane) {
  const BlockState& block = waiter.block;
  const std::uint32_t waiting = waiter.first_thread + lane;
  bool found = false;
  for (const auto& entry : block.annotations.get<Passages>()) {
    const Passage& passage = entry.second;
    for (const WarpState& warp : block.warps) {
      LaneMask skipping = 0;
      for (const std::uint32_t exited : EachLane{exited_lanes(warp)}) {
        const std::uint32_t thread = warp.first_thread() + exited;
        if (passage.passes[thread] < passage.passes[waiting] &&
            passage.skips[thread] > passage.skips[waiting]) {
          skipping |= lane_bit(exited);
        }
      }
      if (skipping == 0) continue;
      found = true;
      findings_.add({FindingKind::barrier, passage.site},
                    {waiter.block, warp.first_thread(), waiter.frame, waiter.instruction}, skipping,
                    [](Finding& finding) {
                      finding.message =
                          "some threads of the block skip this barrier and go on to the code after "
                          "it, while others wait here";
                      finding.advice =
                          "Every thread of a block must reach the same __syncthreads(), the same "
                          "number of times. Move it out of the branch or loop that only some take.";
                    });
    }
  }
  return found;
}

void SkippedBarriers::on(const event::BarrierReleased& released) {
  const std::vector<WarpState>& warps = released.block.warps;
  if (!released.complete || released.barrier.expected != 0 ||
      std::none_of(warps.begin(), warps.end(), exited_lanes)) {
    return;
  }
  std::optional<Issuer> waiter;
  std::uint32_t lane = 0;
  for_each_barrier_waiter(released.block, [&](const WarpState& warp, const Split& split) {
    if (waiter || split.barrier != released.number) return;
    waiter.emplace(issuer_of(warp, split));
    lane = first_lane(split.lanes);
  });
  if (!waiter) return;
  skipped_ = true;
  if (is_debug_ && report_skips(*waiter, lane)) return;
  if (!waiter->instruction.as<BarrierForm>().aligned) return;
  for (const WarpState& warp : warps) {
    if (exited_lanes(warp) == 0) continue;
    findings_.add({FindingKind::barrier, waiter->site(), 0, Severity::note},
                  {warp.block, warp.first_thread(), waiter->frame, waiter->instruction},
                  exited_lanes(warp), [](Finding& finding) {
                    finding.message = "some threads of the block end without reaching this barrier";
                    finding.advice =
                        "That is legal, but whatever those threads would have written for the "
                        "others is missing. It is safer to let every thread reach the barrier.";
                  });
  }
}

}  // namespace workbook::sim
