#include "sim/idle_launch.hpp"

#include <tuple>

namespace workbook::sim {
namespace {

auto identity_of(const Launch& launch) {
  return std::tie(launch.module, launch.kernel, launch.grid, launch.block,
                  launch.dynamic_shared_bytes, launch.shared_limit, launch.arguments,
                  launch.cooperative, launch.order.stream, launch.order.call, launch.observer,
                  launch.instruction_budget);
}

}  // namespace

void IdleLaunch::consider(const Launch& launch, const LaunchResult& result) {
  forget();
  if (result.status == LaunchStatus::completed && !machine_.launch_had_effect &&
      launch.observer == nullptr && result.touched_shared_with_host.empty() &&
      !has_error(result.findings)) {
    last_ = {launch, result, machine_.history.present().first};
  }
}

std::optional<LaunchResult> IdleLaunch::repeat(const Launch& launch) {
  if (!last_ || last_->work != machine_.history.present().first ||
      identity_of(last_->launch) != identity_of(launch) ||
      !machine_.history.prolong(launch.order)) {
    return std::nullopt;
  }
  ++machine_.launches;
  machine_.clock += kCyclesPerInstruction * last_->result.record.counters->warp_instructions;
  return last_->result;
}

}  // namespace workbook::sim
