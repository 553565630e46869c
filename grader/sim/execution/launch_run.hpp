// One launch while it runs: schedules its blocks, and holds what they share.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "sim/checks/race.hpp"
#include "sim/execution/block.hpp"
#include "sim/execution/finding_log.hpp"
#include "sim/machine.hpp"

namespace workbook::sim {

constexpr std::uint32_t kMaxCallDepth = 1024;
/// For the registers, stacks and shared memory of all resident blocks; and again for fences.
constexpr std::uint64_t kMaxWorkingBytes = std::uint64_t{1} << 30;

class LaunchRun {
 public:
  /// `program` has this launch's arguments in its constants already.
  LaunchRun(Machine& machine, Program& program, const KernelInfo& kernel, const Launch& launch);

  void run_grid(LaunchResult& into);

  /// Ends the launch. The finding is at `instruction` of the running lanes.
  [[noreturn]] void stop(LaunchStatus status, FindingKind kind, Warp& warp,
                         const Instruction& instruction, const std::string& message,
                         const std::string& advice = "");
  void check_budget(Warp& warp, const Instruction& instruction) {
    if (executed > launch.instruction_budget) [[unlikely]]
      time_out(warp, instruction);
  }
  void check_ordering_footprint() const;
  /// Accounts for working memory, adding `bytes` to the holder's own `tally` too.
  void hold(std::uint64_t& tally, std::uint64_t bytes);
  void let_go(std::uint64_t& tally, std::uint64_t bytes);

  Counters& counters_of(const Instruction& instruction) { return line_counters[instruction.line]; }
  bool is_observed(MemorySpace space, AccessType type) const {
    return (observed_ >> observed_bit(space, type) & 1) != 0;
  }
  /// For code that is not the student's, the line of the launch.
  SourceLine line_of(Site site) const;
  ThreadPosition position_of(const Warp& warp, std::uint32_t lane) const {
    return {warp.block.position, launch.block.position(warp.first_thread() + lane)};
  }
  std::uint64_t clock() const;

  Machine& machine;
  Program& program;
  const KernelInfo& kernel;
  const Launch& launch;
  const std::uint32_t warps_per_block;
  std::uint64_t executed = 0;
  std::vector<Counters> line_counters;
  std::vector<std::array<PerLane<std::uint32_t>, 3>> thread_indices;  ///< By warp and axis.
  DevicePointer grid_workspace = 0;  ///< Where a cooperative launch keeps its barrier.
  Releases releases;
  RaceChecker races;
  std::set<DevicePointer> touched_shared_with_host;
  FindingLog findings;
  std::string printed, assertion_text;

 private:
  struct Stopped {
    LaunchStatus status;
    std::optional<Finding> finding;
  };
  static int observed_bit(MemorySpace space, AccessType type) {
    return 4 * static_cast<int>(space) + static_cast<int>(type);
  }

  void run_blocks();
  std::unique_ptr<Block> start_next_block();
  [[noreturn]] void time_out(Warp& warp, const Instruction& instruction);
  [[noreturn]] void stop_at_limit(LaunchStatus status, FindingKind kind, const std::string& message,
                                  const std::string& advice) const;
  void record_counters(LaunchRecord& record) const;

  std::uint32_t observed_ = 0;
  std::uint64_t working_bytes_ = 0, started_ = 0;
  std::vector<std::unique_ptr<Block>> resident_, spare_;
};

}  // namespace workbook::sim
