// The likely cause of a wrong output, read from the evidence alone. When unsure, it says nothing.
#pragma once

#include <string>
#include <vector>

#include "grading/result.hpp"

namespace workbook {

enum class LaunchedBy { grader, student };

/// A sentence or two for a finding's advice, or nothing.
std::string diagnose(const OutputMap& output, const std::vector<LaunchRecord>& launches,
                     LaunchedBy launched_by);

}  // namespace workbook
