#include "sim/machine/warp_state.hpp"

#include <utility>

namespace workbook::sim {

WarpState::WarpState(LaunchState& launch, BlockState& block, std::uint32_t index)
    : registers{{nullptr, launch.program.constants.data()}},
      launch(launch),
      block(block),
      index(index),
      present(static_cast<LaneMask>(low_bits(
          std::min<std::uint64_t>(launch.request.block.count() - first_thread(), kWarpSize)))),
      kernel_frame_(std::make_shared<Frame>(launch, launch.program.functions[launch.program.kernel],
                                            nullptr, 0)) {}

void WarpState::start() {
  live = present;
  executed = 0;
  kernel_frame_->start(live);
  waiting.push_back({.lanes = live, .frame = kernel_frame_});
  polling = {};
  drift = {};
  copies.clear();
  cluster_arrived = cluster_passed = asked_registers = 0;
  if (launch.program.has_async_reads) {
    async = {.held = std::vector<AsyncWork::Hold>(launch.program.held_registers)};
  }
}

void WarpState::suspend(Split::State state) {
  waiting.emplace_back().swap(running);
  waiting.back().state = state;
}

void WarpState::merge_ready() {
  for (auto split = waiting.begin(); split != waiting.end(); ++split) {
    if (split->state != Split::State::ready) continue;
    for (auto other = split + 1; other != waiting.end(); ++other) {
      if (other->state == split->state && other->next == split->next &&
          other->frame == split->frame && other->reconvergence == split->reconvergence) {
        split->lanes |= std::exchange(other->lanes, 0);
      }
    }
  }
  std::erase_if(waiting, [](const Split& split) { return split.lanes == 0; });
}

}  // namespace workbook::sim
