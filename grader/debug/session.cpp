#include "debug/session.hpp"

#include <algorithm>

namespace workbook::debug {
namespace {

/// Reading a variable takes about as long as this many instructions.
constexpr std::uint64_t kWorkOfAValue = 4;

}  // namespace

void Session::add_warp_of(const FlatThread& thread) {
  warps_.try_emplace({thread.block, thread.first_of_warp()}, module_, launch_.arguments);
}

void Session::record(ThreadTrace& trace, TraceDetail detail) {
  add_warp_of(recorders_.emplace_back(module_, trace, detail).thread);
}

FindingWatch& Session::watch(const Finding& finding, std::uint32_t element_bytes) {
  add_warp_of(watches_.emplace_back(module_, finding, element_bytes).thread);
  return watches_.back();
}

LaunchResult Session::run(Device& device, ModuleId module, const std::string& kernel) {
  Launch launch = launch_;
  launch.module = module;
  launch.kernel = kernel;
  launch.debugger = this;
  launch.instruction_budget = UINT64_MAX;
  if (provenance_ != nullptr) provenance_->begin_launch(module_, source_name(kernel), launch);
  LaunchResult result = device.launch(launch);
  for (const Finding& finding : result.findings) found(finding);
  return result;
}

WarpVariables* Session::variables_of(const WarpLanes& lanes) {
  const auto found = warps_.find({lanes.block, lanes.first_thread});
  return found == warps_.end() ? nullptr : &found->second;
}

bool Session::has_all() const {
  return std::ranges::all_of(recorders_, &StepRecorder::is_done) &&
         std::ranges::all_of(watches_, &FindingWatch::is_confirmed);
}

bool Session::step(const StoppedWarp& warp) {
  if (work_left_ == 0 || has_strayed_ || (has_all() && further_steps-- == 0)) return false;
  spend(1 + (provenance_ != nullptr ? provenance_->step(warp) : 0));
  WarpVariables* variables = variables_of(warp.who);
  if (variables == nullptr) return true;
  variables->arrive(warp);
  for (StepRecorder& recorder : recorders_) {
    if (recorder.thread.is_among(warp.who)) spend(kWorkOfAValue * recorder.step(warp, *variables));
  }
  variables->depart(warp);
  for (FindingWatch& watch : watches_) {
    if (watch.thread.is_among(warp.who))
      spend(kWorkOfAValue * watch.step(warp, *variables, *provenance_));
  }
  return true;
}

// A result that is computed from unwritten memory counts as written once it is in global memory.
void Session::follow_unknown_results(const WarpAccess& access) {
  for_each_lane(access.lanes, [&](std::uint32_t lane) {
    const DevicePointer start = access.array.address + access.offsets[lane];
    for (DevicePointer word = start / 4; word * 4 < start + access.bytes; ++word) {
      has_strayed_ |=
          stored_unknown_ && access.type != AccessType::store && stored_words_.contains(word);
      if (access.type != AccessType::load && stored_words_.insert(word).second) spend(1);
    }
  });
}

void Session::accessed(const StoppedWarp& warp, const WarpAccess& access) {
  if (has_strayed_) return;
  const WarpVariables* variables = variables_of(warp.who);
  for (FindingWatch& watch : watches_) {
    if (watch.thread.is_among(warp.who))
      spend(kWorkOfAValue * watch.accessed(warp, access, *variables, *provenance_));
  }
  if (provenance_ != nullptr) spend(provenance_->accessed(warp, access));
  if (has_unknown_memory && access.array.space == MemorySpace::global)
    follow_unknown_results(access);
}

void Session::found(const Finding& finding) {
  if (has_strayed_) return;
  for (FindingWatch& watch : watches_) watch.found(finding);
}

void Session::used_unwritten(bool steered) {
  if (has_unknown_memory) (steered ? has_strayed_ : stored_unknown_) = true;
}

void Session::passed_barrier(const StoppedWarp& waiting) {
  for (StepRecorder& recorder : recorders_) {
    if (recorder.thread.is_among(waiting.who)) recorder.pass_barrier(waiting);
  }
}

}  // namespace workbook::debug
