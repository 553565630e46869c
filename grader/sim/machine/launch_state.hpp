// What the blocks of a running launch share.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "sim/base/lanes.hpp"
#include "sim/machine/device_state.hpp"
#include "sim/machine/speculation.hpp"
#include "sim/memory/prefetcher.hpp"
#include "sim/program/program.hpp"

namespace workbook::sim {

struct DeviceCalls;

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
  /// For one of the threads that run `whole` speculatively.
  LaunchState(const LaunchState& whole, Speculation& speculation, Origins& origins);

  /// For code that is not the student's, the line of the launch.
  SourceLine line_of(Site site) const;
  /// A finding with its line and its launch.
  Finding finding_at(Site site, const Complaint& complaint) const;
  [[noreturn]] void stop(LaunchStatus status, const Complaint& complaint) const {
    throw LaunchStopped{status, finding_at(0, complaint)};
  }

  /// As GlobalMemory::find.
  Region* find_region(DevicePointer address) {
    // The first allocations lie 2^36 bytes apart, and later ones 2^26.
    Region*& recent = recent_regions[((address >> 36) + (address >> 26)) % recent_regions.size()];
    if (recent == nullptr || address - recent->array.address >= recent->array.bytes) [[unlikely]] {
      recent = device.memory.find(address);
    }
    return recent;
  }

  /// For what no speculative pass can do.
  void require_exact_pass() const {
    if (speculation != nullptr) throw SpeculationFailed{};
  }
  /// It uses the clock, the heap or the like, which differ from launch to launch.
  void note_unrepeatable() {
    require_exact_pass();
    is_repeatable = false;
  }

  /// The grid, in clusters.
  Dim3 clusters() const {
    return {request.grid.x / cluster.x, request.grid.y / cluster.y, request.grid.z / cluster.z};
  }
  /// Which cluster a block is in, and which block has `rank` in a cluster. All are flat indices.
  std::uint64_t cluster_of(std::uint64_t block) const;
  std::uint64_t block_of(std::uint64_t cluster_index, std::uint32_t rank) const;
  /// Whether blocks may touch each other's shared memory.
  bool shares_within_clusters() const {
    return program.reaches_other_blocks && cluster.count() > 1;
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
  Speculation* const speculation;  ///< Null in the exact pass.
  Origins& origins;
  const std::uint32_t warps_per_block;
  const Dim3 cluster;                                                 ///< In blocks.
  std::vector<std::array<PerLane<std::uint32_t>, 3>> thread_indices;  ///< By warp and axis.
  DevicePointer grid_workspace = 0;  ///< Where a cooperative launch keeps its barrier.
  std::uint64_t executed = 0;        ///< Warp instructions, against the budget.
  const std::uint64_t budget;
  std::uint64_t next_checkpoint = 0;  ///< In warp instructions, and never past the budget.
  std::uint64_t ended_blocks = 0, abandoned_blocks = 0;
  WarpPolicy warp_policy;
  std::optional<std::uint64_t>
      stopped_clock;                 ///< Once all have waited for longer than anyone would.
  std::uint64_t global_changes = 0;  ///< Accesses that gave global memory a new value.
  std::uint32_t mbarriers = 0;       ///< How many have been initialised.
  std::uint64_t working_bytes = 0;
  MemoryCharge working_charge;
  bool changed_memory = false;  ///< Global memory, or which of its bytes are defined.
  bool is_repeatable = true;
  bool steps_are_watched = false;
  RecentShapes recent_shapes;
  Prefetcher prefetcher;
  std::array<Region*, 64> recent_regions{};  ///< To be emptied when one is freed.
  std::string printed, assertion_text;
  std::shared_ptr<DeviceCalls> device_calls;  ///< Null until a thread calls the device runtime.
  bool has_children = false;

 private:
  LaunchState(DeviceState& device, Program& program, const KernelInfo& kernel,
              const Launch& request, Speculation* speculation, Origins& origins);
};

}  // namespace workbook::sim
