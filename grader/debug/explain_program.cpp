#include "debug/explain_program.hpp"

#include <deque>

#include "debug/finding_watch.hpp"

namespace workbook::debug {
namespace {

// Nobody knows beforehand which launch will fail, and a right program must not pay for it. So
// memory is copied before a launch only while that takes a few milliseconds in all. Otherwise the
// replay gets the memory that the launch has left, and shows only what does not depend on its
// stores.
constexpr std::uint64_t kCopiedInAdvance = 8 << 20, kLeastCostOfACopy = 64 << 10;
constexpr std::uint64_t kCopiedForAPage = 256 << 20, kLargestCopy = 512 << 20;
constexpr std::uint32_t kCopiedLaunchesOfAKernel = 16;
constexpr std::size_t kMostExplainedFindings = 16;
/// Templates so deep, as CuTe's are, take minutes to build with -G, and show little.
constexpr std::size_t kLongestSymbol = 700;

}  // namespace

ProgramExplainer::ProgramExplainer(Device& device, const Compiled& program, Replays& replays)
    : ReplayingDevice(device, program, replays),
      for_page_(replays.traces != nullptr),
      bytes_to_copy_(for_page_ ? kCopiedForAPage : kCopiedInAdvance) {}

void ProgramExplainer::begin_again(bool for_page) {
  for_page_ = for_page;
  bytes_to_copy_ = for_page ? kCopiedForAPage : kCopiedInAdvance;
  has_tried_first_trace_ = !for_page;
  launches_ = 0;
  launches_of_.clear();
  known_.clear();
  replays_.work_left = kExplainingWork;
}

LaunchResult ProgramExplainer::launch(const Launch& launch) {
  if (launch.kernel.size() > kLongestSymbol && !for_page_) return launch_for_real(launch);
  Snapshot snapshot = snapshot_if_cheap(launch);
  LaunchResult result = launch_for_real(launch);
  if (result.status == LaunchStatus::interrupted) return result;
  if (!has_error(result.findings) && !wants_first_trace(launch)) return result;
  std::deque<Target> targets;
  std::vector<Target*> wanted;
  for (Finding& finding : result.findings) {
    if (can_be_watched(finding) && finding.grid == launch.grid && finding.block == launch.block &&
        known_.size() < kMostExplainedFindings &&
        known_.emplace(finding.kind, finding.where, finding.other).second) {
      wanted.push_back(&targets.emplace_back(Target{&finding}));
    }
  }
  if (wanted.empty() && !wants_first_trace(launch)) return result;
  if (!snapshot.memory && replays_.work_left != 0) {
    snapshot = take_snapshot(kLargestCopy);
    snapshot.is_from_before = false;
  }
  // What went bad in one launch is not followed through those that are not replayed.
  provenance_.overwritten(0, UINT64_MAX);
  replay(launch, result, std::move(snapshot), wanted, false);
  return result;
}

ReplayingDevice::Snapshot ProgramExplainer::snapshot_if_cheap(const Launch& launch) {
  const std::uint64_t cost = allocated_bytes_ + kLeastCostOfACopy;
  if (cost > bytes_to_copy_ || launches_of_[launch.kernel]++ >= kCopiedLaunchesOfAKernel) return {};
  bytes_to_copy_ -= cost;
  return take_snapshot(cost);
}

DeviceWrapper program_explainer(Replays& replays) {
  return [&replays](Device& device, const Compiled& program) {
    return std::make_unique<ProgramExplainer>(device, program, replays);
  };
}

}  // namespace workbook::debug
