// The lines that one thread ran, and its variables after each.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/finding.hpp"

namespace workbook::debug {

struct TracedVariable {
  SourceValue value;
  /// Its text in each lane of the warp, if that was asked for. Empty for a lane that was elsewhere.
  std::vector<std::string> lanes;
};

struct TraceStep {
  SourceLine where;
  std::string function;
  std::uint32_t depth = 0;  ///< Of calls, from 0 in the kernel.
  /// Steps share those that stay the same.
  std::vector<std::shared_ptr<const TracedVariable>> variables;
  std::vector<bool> changed;  ///< By variable: since the last step of the same call.
};

struct SharedContents {
  std::string name;
  std::uint64_t length = 0, row_length = 0;  ///< The second is 0 unless it has rows.
  std::vector<SourceValue> elements;         ///< The first ones.
};

struct BarrierContents {
  std::size_t step = 0;  ///< The one that waits at the barrier.
  std::vector<SharedContents> arrays;
};

struct ThreadTrace {
  enum class Ending {
    returned,
    step_limit,
    stopped,  ///< The launch ended first, or was ended.
  };
  std::string kernel;
  std::uint64_t launch = 0;  ///< From 1, among all of the run's.
  Dim3 grid, block;
  ThreadPosition thread;
  std::vector<TraceStep> steps;
  std::vector<BarrierContents> barriers;  ///< The first ones.
  std::uint64_t barrier_count = 0;
  std::optional<std::size_t> finding_step;  ///< Where it does what a finding says.
  Ending ending = Ending::stopped;
};

struct TraceDetail {
  std::size_t most_steps = 0;
  bool lanes = false, shared_memory = false;
};

}  // namespace workbook::debug
