// Waits for the -G build to do what a finding says, and keeps its thread's variables there.
#pragma once

#include <optional>
#include <vector>

#include "debug/lanes.hpp"
#include "debug/provenance.hpp"
#include "debug/thread_trace.hpp"
#include "debug/warp_variables.hpp"

namespace workbook::debug {

/// Whether the two name the same deed of the same thread.
bool is_same_event(const Finding& a, const Finding& b);

/// Whether it is an error of one thread, on a line, that can be waited for. A kernel that runs out
/// of instructions would do so elsewhere in a -G build.
bool can_be_watched(const Finding& finding);

/// Whether it is about what a thread left in an array, which no check of a launch reports.
bool is_about_a_store(const Finding& finding);

class FindingWatch {
 public:
  /// `element_bytes` is 0 when it is that of the array.
  FindingWatch(const DebugModule& module, const Finding& finding, std::uint32_t element_bytes);

  /// For `thread` only, after `depart`. These return how many values they have read.
  std::uint64_t step(const StoppedWarp& warp, const WarpVariables& variables,
                     Provenance& provenance);
  std::uint64_t accessed(const StoppedWarp& warp, const WarpAccess& access,
                         const WarpVariables& variables, Provenance& provenance);
  void found(const Finding& other);

  const Finding& finding;
  const FlatThread thread;
  bool is_seen = false;       ///< The thread has been there.
  bool is_confirmed = false;  ///< And the checks agree, so nothing more changes.
  std::vector<SourceValue> values;
  Provenance::Mark mark_of_address = 0;
  DevicePointer element_address = 0;
  ThreadTrace* trace = nullptr;  ///< Of its thread, if there is one. It is told the step.

 private:
  std::uint64_t look(const StoppedWarp& warp, const WarpVariables& variables,
                     Provenance& provenance);

  const DebugModule& module_;
  std::uint32_t element_bytes_;
};

}  // namespace workbook::debug
