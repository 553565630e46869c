// What the blocks of a running launch share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "sim/base/lanes.hpp"
#include "sim/machine/device_state.hpp"
#include "sim/program/program.hpp"

namespace workbook::sim {

/// For the registers, stacks and shared memory of all resident blocks.
constexpr std::uint64_t kMaxWorkingBytes = std::uint64_t{1} << 30;

/// Thrown to end a launch early.
struct LaunchStopped {
  LaunchStatus status;
  std::optional<Finding> finding;  ///< Nothing if a check has reported it.
};

/// A finding's kind and words, before it has a place.
struct Complaint {
  FindingKind kind;
  std::string message, advice;
};

/// What the schedule asks of the warp that runs.
struct WarpPolicy {
  std::uint8_t lane_order = 0;  ///< Of a strong access: see for_each_lane_in_order.
  bool taken_first = false;     ///< Which lanes go first at a branch that diverges.
  bool preempts = false;        ///< Its turn ends after a strong access.
  /// Its lanes need not stay together: they part at a strong read, and do not reconverge.
  bool drifts = false;
};

struct LaunchState {
  /// `program` has this launch's arguments in its constants already.
  LaunchState(DeviceState& device, Program& program, const KernelInfo& kernel,
              const Launch& request);

  /// For code that is not the student's, the line of the launch.
  SourceLine line_of(Site site) const;
  /// A finding with its line and its launch.
  Finding finding_at(Site site, const Complaint& complaint) const;
  [[noreturn]] void stop(LaunchStatus status, const Complaint& complaint) const {
    throw LaunchStopped{status, finding_at(0, complaint)};
  }

  std::uint64_t clock() const {
    return stopped_clock.value_or(device.clock + kCyclesPerInstruction * executed);
  }
  /// Accounts for working memory, adding `bytes` to the holder's own `tally` too.
  void reserve(std::uint64_t& tally, std::uint64_t bytes);
  void unreserve(std::uint64_t& tally, std::uint64_t bytes);

  DeviceState& device;
  Program& program;
  const KernelInfo& kernel;
  const Launch& request;
  const std::uint32_t warps_per_block;
  std::vector<std::array<PerLane<std::uint32_t>, 3>> thread_indices;  ///< By warp and axis.
  DevicePointer grid_workspace = 0;  ///< Where a cooperative launch keeps its barrier.
  std::uint64_t executed = 0;        ///< Warp instructions, against the budget.
  const std::uint64_t budget;
  WarpPolicy warp_policy;
  std::optional<std::uint64_t>
      stopped_clock;                 ///< Once all have waited for longer than anyone would.
  std::uint64_t global_changes = 0;  ///< Accesses that gave global memory a new value.
  std::uint64_t working_bytes = 0;
  MemoryCharge working_charge;
  /// It changed global memory, or used what differs from launch to launch.
  bool had_effect = false;
  bool steps_are_watched = false;
  std::string printed, assertion_text;
};

}  // namespace workbook::sim
