// Checks a finished run against its cell's rules, and computes the figures that the cell shows.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "course/measures.hpp"
#include "grading/output_findings.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

struct RunEvidence {
  const Workload& workload;
  Measured measured;
  bool counted = false;  ///< Whether the device counts and shows accesses.
  std::vector<ArrayEvidence> arrays;
  std::span<const std::string> source_tokens;
  const Compiled& program;
  bool sandboxed = false;
  /// Runs the case again, as host_work.hpp describes.
  std::function<std::optional<Finding>()> check_computed_by_kernels;
};

/// Adds to the case's findings, remarks and `not_checked`.
void apply_rules(const RunEvidence& run, CaseResult& result);

}  // namespace workbook
