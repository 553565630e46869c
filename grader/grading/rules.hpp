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

/// What became of one of the cell's rules in one case.
struct RuleOutcome {
  bool applies = false;
  std::string breach;  ///< Empty unless it was broken.
};

/// For each of the cell's rules, with no breach yet. Also of a run that did not finish.
std::vector<RuleOutcome> rules_that_apply(const Workload& workload, const Measured& measured);

/// Adds to the case's findings, remarks and `not_checked`, and fills in the breaches.
void apply_rules(const RunEvidence& run, CaseResult& result, std::vector<RuleOutcome>& outcomes);

}  // namespace workbook
