// How much memory grading an answer may take, and holding a run to that.
#pragma once

#include <cstdint>
#include <functional>

#include "grading/case_run.hpp"

namespace workbook {

/// In bytes, from the cell's largest simulated case. It is the same for every seed.
std::uint64_t memory_cap(const Cell& cell);

/// What `run` returns, or an `unsupported` case if `device` has a budget and passes the cap. A
/// `cap` of 0 is that of the workload's cell.
CaseRun run_within_cap(Device& device, const Workload& workload, const Compiled& program,
                       std::uint64_t cap, const std::function<CaseRun()>& run);

}  // namespace workbook
