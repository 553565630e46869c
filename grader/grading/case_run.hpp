// Runs one case on one device, and judges it.
#pragma once

#include <span>
#include <string>

#include "grading/result.hpp"
#include "grading/trial.hpp"

namespace workbook {

/// A student's file, compiled.
struct Answer {
  Compiled program;
  std::vector<std::string> tokens;
};

struct CaseRun {
  CaseResult result;
  std::uint64_t bytes = 0;  ///< Of its arrays, by which the smallest failing case is chosen.
  bool trivial = false;     ///< Doing nothing would pass it.
  bool ran_out_of_time = false, ran_out_of_instructions = false;
};

enum class Maps { of_failures, always };

CaseRun run_case(Device& device, const Workload& workload, const Answer& answer,
                 const TrialOptions& options, Maps maps);

/// What is wrong with the arrays after a finished run, without rules or diagnoses.
std::vector<Finding> check_arrays(Trial& trial);

/// The entry's scalars in order, then the rest that the spec gives.
std::vector<std::pair<std::string, double>> shown_variables(const Workload& workload);

}  // namespace workbook
