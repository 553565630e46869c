// Turns the instructions that one thread runs into steps of a line each.
#pragma once

#include <optional>
#include <vector>

#include "debug/lanes.hpp"
#include "debug/thread_trace.hpp"
#include "debug/warp_variables.hpp"

namespace workbook::debug {

class StepRecorder {
 public:
  /// `trace` has its launch and its thread, and gets the rest.
  StepRecorder(const DebugModule& module, ThreadTrace& trace, TraceDetail detail)
      : thread(trace.thread, trace.grid, trace.block),
        module_(module),
        trace_(trace),
        detail_(detail) {}

  /// For a step of `thread`, between `arrive` and `depart`. Returns how many values it has read.
  std::uint64_t step(const StoppedWarp& warp, const WarpVariables& variables);
  void pass_barrier(const StoppedWarp& warp);
  bool is_done() const { return trace_.ending != ThreadTrace::Ending::stopped; }

  const FlatThread thread;

 private:
  /// With their indices in the function.
  using Variables = std::vector<std::pair<std::uint32_t, std::shared_ptr<const TracedVariable>>>;
  /// The last step, until its line is over.
  struct OpenStep {
    CallPlace place;
    std::uint32_t function_scope = 0, lowest_instruction = 0;
    LaneMask lanes = 0;  ///< That have run some of it with the thread.
    std::optional<Variables> before_branch;
  };
  /// An inlined one too.
  struct Call {
    std::pair<std::uint32_t, std::uint32_t> function;  ///< With its scope.
    Variables variables;                               ///< After its last step.
  };

  bool continues(const StoppedWarp& warp, const OpenStep& open) const;
  void open(const StoppedWarp& warp, std::uint32_t instruction);
  void close(const StoppedWarp& warp, const WarpVariables& variables);
  Variables read(const StoppedWarp& warp, const WarpVariables& variables, const OpenStep& open);

  const DebugModule& module_;
  ThreadTrace& trace_;
  TraceDetail detail_;
  std::optional<OpenStep> open_;
  std::vector<Call> calls_;
  std::uint64_t values_read_ = 0, shared_elements_ = 0;
};

}  // namespace workbook::debug
