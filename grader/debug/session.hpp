// One launch of a -G build under the debugger: the threads that are traced, and the findings that
// are waited for.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "debug/finding_watch.hpp"
#include "debug/step_recorder.hpp"

namespace workbook::debug {

class Session final : public Debugger {
 public:
  /// It ends the launch once it has used up `work_left`, which counts in warp instructions.
  /// Without `provenance`, no finding can be watched.
  Session(const DebugModule& module, const Launch& launch, Provenance* provenance,
          std::uint64_t& work_left)
      : module_(module), launch_(launch), provenance_(provenance), work_left_(work_left) {}

  void record(ThreadTrace& trace, TraceDetail detail);
  FindingWatch& watch(const Finding& finding, std::uint32_t element_bytes);
  /// Runs the launch on `device`, where `kernel` is in the loaded `module`.
  LaunchResult run(Device& device, ModuleId module, const std::string& kernel);

  bool step(const StoppedWarp& warp) override;
  void accessed(const StoppedWarp& warp, const WarpAccess& access) override;
  void found(const Finding& finding) override;
  void used_unwritten(bool steered) override;
  void passed_barrier(const StoppedWarp& waiting) override;

  std::uint64_t further_steps =
      0;  ///< For which the launch goes on once all is recorded and found.
  /// Memory whose old contents are lost counts as unwritten here. Then the launch is ended as soon
  /// as those could have made it differ from the real one.
  bool has_unknown_memory = false;

 private:
  void add_warp_of(const FlatThread& thread);
  WarpVariables* variables_of(const WarpLanes& lanes);
  bool has_all() const;
  void spend(std::uint64_t work) { work_left_ -= std::min(work_left_, work); }
  void follow_unknown_results(const WarpAccess& access);

  const DebugModule& module_;
  const Launch& launch_;
  Provenance* provenance_;
  std::uint64_t& work_left_;
  std::deque<StepRecorder> recorders_;
  std::deque<FindingWatch> watches_;
  std::map<std::pair<std::uint64_t, std::uint32_t>, WarpVariables> warps_;
  std::set<DevicePointer> stored_words_;
  bool stored_unknown_ = false, has_strayed_ = false;
};

}  // namespace workbook::debug
