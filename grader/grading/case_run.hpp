// Runs one case on one device, and judges it.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "grading/harness.hpp"
#include "grading/result.hpp"
#include "grading/rules.hpp"
#include "grading/skipped_barriers.hpp"
#include "grading/traps.hpp"

namespace workbook {

/// A student's file, compiled. The runs of all its cases share it.
struct CompiledSource {
  CompiledSource(const Toolkit& toolkit, const Cell& cell, const CompileRequest& request);
  /// Of a program that was not compiled from a file of its own, such as a mutant. Findings in
  /// its host code get no lines: looking them up would take longer than running it.
  CompiledSource(Compiled built, std::vector<std::string> tokens)
      : program(std::move(built)), tokens(std::move(tokens)), line_table(kNoLines, false) {}

  Compiled program;
  std::vector<std::string> tokens;  ///< Of the student's files, headers too.
  mutable runtime::LineTable line_table;
  mutable DebugBuild debug_build;

 private:
  static inline const Compiled kNoLines;
};

struct CaseRun {
  CaseResult result;
  std::uint64_t bytes = 0;  ///< Of its arrays, by which the smallest failing case is chosen.
  bool trivial = false;     ///< Doing nothing would pass it.
  bool ran_out_of_time = false, ran_out_of_instructions = false;
  bool order_dependent = false;  ///< Another schedule may give another result.
  bool may_keep_state = false;   ///< A second call may give another result.
  TrapEvidence traps;
  std::vector<RuleOutcome> rules;  ///< By rule.
};

enum class Maps { of_failures, always };

/// One run, as `options.variation` says. Only the usual one is held to the rules.
/// The `capabilities` and `line_table` of `options` are filled in here.
CaseRun run_case(Backend& backend, const Workload& workload, const CompiledSource& compiled,
                 HarnessOptions options, Maps maps);

/// What is wrong with the arrays after a finished run, without rules or diagnoses.
std::vector<Finding> check_arrays(Harness& harness);

/// The entry's scalars in order, then the rest that the spec gives.
std::vector<std::pair<std::string, double>> shown_variables(const Workload& workload);

}  // namespace workbook
