#include "sim/execution/launch_run.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace workbook::sim {
namespace {

// More than any GPU keeps resident, so a kernel that waits for more would hang there too.
constexpr std::size_t kMaxResidentBlocks = 4608;

}  // namespace

LaunchRun::LaunchRun(Machine& machine, Program& program, const KernelInfo& kernel,
                     const Launch& launch)
    : machine(machine),
      program(program),
      kernel(kernel),
      launch(launch),
      warps_per_block((launch.block.count() + kWarpSize - 1) / kWarpSize),
      line_counters(program.lines.size()),
      thread_indices(warps_per_block),
      races(machine.history, program.barriers_only) {
  for (std::uint32_t thread = 0; thread < warps_per_block * kWarpSize; ++thread) {
    const Dim3 position = launch.block.position(thread);
    auto& axes = thread_indices[thread / kWarpSize];
    axes[0][thread % kWarpSize] = position.x;
    axes[1][thread % kWarpSize] = position.y;
    axes[2][thread % kWarpSize] = position.z;
  }
  if (launch.observer == nullptr) return;
  launch.observer->begin_launch(kernel.name, launch.grid, launch.block);
  for (const auto space : {MemorySpace::global, MemorySpace::shared, MemorySpace::constant}) {
    for (const auto type : {AccessType::load, AccessType::store, AccessType::atomic}) {
      if (launch.observer->wants(space, type)) observed_ |= 1U << observed_bit(space, type);
    }
  }
}

void LaunchRun::run_grid(LaunchResult& into) {
  std::optional<Finding> last;
  try {
    run_blocks();
  } catch (Stopped& stopped) {
    into.status = stopped.status;
    last = std::move(stopped.finding);
  }
  machine.clock = clock();
  into.findings = findings.summary();
  if (last) into.findings.push_back(std::move(*last));
  into.printed = std::move(printed);
  into.assertion_text = std::move(assertion_text);
  into.touched_shared_with_host.assign(touched_shared_with_host.begin(),
                                       touched_shared_with_host.end());
  record_counters(into.record);
}

std::unique_ptr<Block> LaunchRun::start_next_block() {
  if (spare_.empty()) spare_.push_back(std::make_unique<Block>(*this));
  std::unique_ptr<Block> block = std::move(spare_.back());
  spare_.pop_back();
  block->start(started_++);
  return block;
}

// Blocks run one after another. Only when all resident ones wait are more brought in, twice as
// many each time, so that spin locks and look-back scans make progress.
void LaunchRun::run_blocks() {
  const std::uint64_t blocks = launch.grid.count();
  for (std::size_t wanted = 1; started_ < blocks || !resident_.empty();) {
    if (blocks > launch.instruction_budget / warps_per_block ||
        executed > launch.instruction_budget) {
      stop_at_limit(LaunchStatus::timed_out, FindingKind::timeout,
                    fmt::format("{} blocks of {} threads need more than the limit of {} warp "
                                "instructions",
                                blocks, launch.block.count(), launch.instruction_budget),
                    "Is the grid far larger than the work?");
    }
    while (resident_.size() < wanted && started_ < blocks) resident_.push_back(start_next_block());
    for (std::unique_ptr<Block>& block : resident_) {
      if (block->run_warps()) spare_.push_back(std::move(block));
    }
    const bool room = launch.cooperative || (working_bytes_ < kMaxWorkingBytes / 8 &&
                                             resident_.size() < kMaxResidentBlocks);
    const bool all_wait = std::erase(resident_, nullptr) == 0;
    wanted = std::max<std::size_t>(1, resident_.size() * (all_wait && room ? 2 : 1));
  }
}

void LaunchRun::stop(LaunchStatus status, FindingKind kind, Warp& warp,
                     const Instruction& instruction, const std::string& message,
                     const std::string& advice) {
  Finding finding =
      FindingLog::outline({kind, warp.site_of(instruction)}, warp, first_lane(warp.running.lanes));
  finding.message = message;
  finding.advice = advice;
  throw Stopped{status, std::move(finding)};
}

void LaunchRun::time_out(Warp& warp, const Instruction& instruction) {
  stop(LaunchStatus::timed_out, FindingKind::timeout, warp, instruction,
       fmt::format("the kernel is still running after {} warp instructions, the limit",
                   launch.instruction_budget),
       "Does this loop ever end? Check that each round brings it closer to its condition, and that "
       "a thread does only its own share of the work.");
}

void LaunchRun::stop_at_limit(LaunchStatus status, FindingKind kind, const std::string& message,
                              const std::string& advice) const {
  Finding finding{.kind = kind,
                  .where = line_of(0),
                  .message = message,
                  .advice = advice,
                  .kernel = kernel.name,
                  .grid = launch.grid,
                  .block = launch.block};
  throw Stopped{status, std::move(finding)};
}

void LaunchRun::check_ordering_footprint() const {
  if (releases.footprint() <= kMaxWorkingBytes) return;
  stop_at_limit(LaunchStatus::unsupported, FindingKind::unsupported,
                "the launch's fences need more than the simulator's limit of 1 GiB to follow",
                "Try a smaller size.");
}

void LaunchRun::hold(std::uint64_t& tally, std::uint64_t bytes) {
  tally += bytes;
  if ((working_bytes_ += bytes) <= kMaxWorkingBytes) return;
  stop_at_limit(LaunchStatus::unsupported, FindingKind::unsupported,
                "the running threads' registers and stacks pass the simulator's limit of 1 GiB",
                "Try smaller local arrays, less recursion or smaller blocks.");
}

void LaunchRun::let_go(std::uint64_t& tally, std::uint64_t bytes) {
  working_bytes_ -= bytes;
  tally -= bytes;
}

SourceLine LaunchRun::line_of(Site site) const {
  if ((site & kSiteLineMask) != 0) return machine.sites.line_of(site);
  return launch.order.call != 0 ? SourceLine{kHostCallFile, launch.order.call} : kernel.where;
}

std::uint64_t LaunchRun::clock() const { return machine.clock + kCyclesPerInstruction * executed; }

void LaunchRun::record_counters(LaunchRecord& record) const {
  Counters total;
  for (std::size_t line = 0; line < line_counters.size(); ++line) {
    total += line_counters[line];
    if (line == 0 || line_counters[line].warp_instructions == 0) continue;
    record.lines.push_back({machine.sites.line_of(program.lines[line]), line_counters[line]});
  }
  std::sort(record.lines.begin(), record.lines.end(),
            [](const LineCounters& a, const LineCounters& b) { return a.where < b.where; });
  record.counters = total;
}

}  // namespace workbook::sim
