// Runs a case or a program from a -G build, and records one thread of one launch.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "debug/debug_module.hpp"
#include "debug/thread_trace.hpp"
#include "grading/grade.hpp"
#include "runtime/server/host_run.hpp"

namespace workbook::debug {

struct TraceRequest {
  ThreadPosition thread{{0, 0, 0}, {0, 0, 0}};
  std::string kernel;  ///< Empty for any.
  /// From 1, among the launches of `kernel`. Without it, the first that has the thread.
  std::optional<std::uint64_t> launch;
  TraceDetail detail;
  std::uint64_t instructions = 0;  ///< The most for one launch.

  bool names(const std::string& launched) const;
  bool fits(const LaunchRecord& launched) const;
};

struct TraceResult {
  std::optional<ThreadTrace> trace;
  std::vector<LaunchRecord> launches;  ///< The first ones, with only their kernels and shapes.
  std::uint64_t launch_count = 0;
  bool ended_early = false;  ///< The run was ended once the thread was traced.
  bool ran_alone = false;    ///< The thread's block did, since the launch is large.
  /// Of the traced launch; without a trace, of the whole run.
  std::vector<Finding> findings;
  bool compiled = false;
  std::string diagnostics;
  SourceTexts sources;
};

/// `case_name` is one of the cell's. Throws Error.
TraceResult trace_case(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                       const std::string& case_name, Variation variation,
                       const TraceRequest& request);

TraceResult trace_program(const Toolkit& toolkit, CompileRequest sources, const HostRequest& host,
                          const Backends& backends, const TraceRequest& request);

}  // namespace workbook::debug
