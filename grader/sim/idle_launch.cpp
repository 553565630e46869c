#include "sim/idle_launch.hpp"

#include <tuple>

namespace workbook::sim {
namespace {

auto identity_of(const Launch& launch) {
  return std::tie(launch.module, launch.kernel, launch.grid, launch.block,
                  launch.dynamic_shared_bytes, launch.shared_limit, launch.arguments,
                  launch.cooperative, launch.order.stream, launch.order.call, launch.observer,
                  launch.instruction_budget, launch.schedule, launch.only_blocks, launch.debugger);
}

/// Only then can the race checker move a launch's accesses to the place of its repeat.
bool has_place_in_stream(const StreamOrder& order) {
  return order.stream < order.clock.size() && order.clock[order.stream] != 0;
}

}  // namespace

void IdleLaunch::consider(const Launch& launch, const LaunchResult& result) {
  if (result.status == LaunchStatus::completed && launch.observer == nullptr &&
      launch.debugger == nullptr && result.touched_shared_with_host.empty() &&
      !has_error(result.findings) && has_place_in_stream(launch.order)) {
    last_ = {launch, result};
  }
}

const LaunchResult* IdleLaunch::result_of(const Launch& launch) const {
  const bool repeats = last_ && launch.profiler == nullptr &&
                       identity_of(last_->launch) == identity_of(launch) &&
                       has_place_in_stream(launch.order);
  return repeats ? &last_->result : nullptr;
}

}  // namespace workbook::sim
