// Holds a cell's cases against the ranges that its spec states.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "course/case_plan.hpp"
#include "grading/workload.hpp"

namespace workbook {

/// With the case's variables filled in.
FillRange evaluate_range(const Range& range, const Values& values);

/// Whether the workload's variables and inputs all lie in their ranges.
bool is_in_ranges(const Workload& workload);

/// A sentence for each case that leaves a range, and for each end that no case reaches.
std::vector<std::string> range_problems(const Cell& cell, std::uint64_t seed);

}  // namespace workbook
