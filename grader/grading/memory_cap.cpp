#include "grading/memory_cap.hpp"

#include <algorithm>

#include "device/memory_budget.hpp"

namespace workbook {

std::uint64_t memory_cap(const Cell& cell) {
  constexpr std::uint64_t kLeastCap = std::uint64_t{1} << 30, kStep = 256 << 20;
  // The checks, the reference's bounds and the log of stores dwarf the arrays themselves.
  constexpr std::uint64_t kCapPerByte = 64;
  std::uint64_t largest = kLeastCap / kCapPerByte;
  for (const Case& each : cell.cases) {
    if (!each.gpu_only)
      largest =
          std::max(largest, plan_case(cell.owner_of(each.name), each, 0, Draw::highest).bytes);
  }
  return (kCapPerByte * largest + kStep - 1) / kStep * kStep;
}

CaseRun run_within_cap(Device& device, const Workload& workload, const Compiled& program,
                       std::uint64_t cap, const std::function<CaseRun()>& run) try {
  // For the grader itself, and what it keeps of the case outside the device.
  constexpr std::uint64_t kOwnBytes = 128 << 20, kOwnPerByte = 16;
  if (MemoryBudget* budget = device.memory_budget()) {
    budget->cap = cap != 0 ? cap : memory_cap(*workload.cell);
    budget->used += kOwnBytes + kOwnPerByte * workload.plan.bytes;
  }
  return run();
} catch (const MemoryCapPassed& passed) {
  const Case& source = *workload.plan.source;
  Finding finding = passed.finding;
  if (finding.where.line == 0) finding.where = program.entry_line;
  CaseRun flagged{.result = {.name = source.name,
                             .hidden = source.hidden,
                             .weight = source.weight,
                             .variables = shown_variables(workload),
                             .findings = {std::move(finding)}},
                  .bytes = workload.plan.bytes};
  flagged.rules.resize(workload.cell->rules.size());
  flagged.result.verdict = Verdict::unsupported;
  return flagged;
}

}  // namespace workbook
