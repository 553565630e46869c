// The likely cause of a wrong output, read from the evidence alone. When unsure, it says nothing.
#pragma once

#include <string>
#include <vector>

#include "course/cell.hpp"
#include "grading/result.hpp"

namespace workbook {

enum class LaunchedBy { grader, student };
/// The shape of a launch says nothing about an output that a copy has filled, or should have.
enum class FilledBy { kernels, copy };

/// A sentence or two for a finding's advice, or nothing.
std::string diagnose(const OutputMap& output, const std::vector<LaunchRecord>& launches,
                     LaunchedBy launched_by, FilledBy filled_by = FilledBy::kernels);

/// Gives advice to the findings on `result.outputs`. `counted` says whether their writers are
/// known.
void add_diagnoses(const Cell& cell, bool counted, CaseResult& result);

}  // namespace workbook
