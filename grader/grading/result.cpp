#include "grading/result.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "storage/error.hpp"

namespace workbook {

std::string_view name_of(Verdict verdict) {
  constexpr std::string_view kNames[] = {"pass", "fail", "not-started", "compile-error",
                                         "unsupported"};
  return kNames[static_cast<int>(verdict)];
}

std::string_view name_of(DeviceKind device) { return device == DeviceKind::sim ? "sim" : "gpu"; }

std::string_view name_of(Part::Kind kind) {
  constexpr std::string_view kNames[] = {"entry", "rule", "time"};
  return kNames[static_cast<int>(kind)];
}

std::optional<double> BenchResult::share_of_ceiling(const Timing& timing) const {
  const Timing& ceiling = timings.back();
  if (!ceiling.time || !timing.time) return std::nullopt;
  return ceiling.time->median_seconds / timing.time->median_seconds;
}

int exit_code(const Report& report) {
  if (const auto& program = report.program) {
    if (!has_error(program->run.findings)) {
      return program->sample ? kExitUnsupported : program->exit_status;
    }
    return program->run.verdict == Verdict::unsupported ? kExitUnsupported : kExitFailed;
  }
  if (report.bench && report.bench->failed()) return kExitFailed;
  int code = kExitPassed;
  for (const CellResult& cell : report.cells) {
    if (cell.verdict == Verdict::pass) continue;
    const bool case_failed =
        std::any_of(cell.cases.begin(), cell.cases.end(),
                    [](const CaseResult& each) { return each.verdict == Verdict::fail; });
    if (cell.verdict != Verdict::unsupported || case_failed) return kExitFailed;
    code = kExitUnsupported;
  }
  return code;
}

std::vector<Finding> rule_notes(const CellResult& cell) {
  if (cell.verdict == Verdict::pass || !cell.reported_case) return {};
  std::vector<Finding> notes = cell.cases.at(*cell.reported_case).findings;
  std::erase_if(notes, [](const Finding& finding) {
    return finding.kind != FindingKind::rule || finding.severity != Severity::note;
  });
  return notes;
}

void conceal_hidden(CellResult& cell) {
  int counts[2] = {};
  for (CaseResult& each : cell.cases) {
    if (!each.hidden) continue;
    CaseResult shown{.name = fmt::format("hidden {}", ++counts[static_cast<int>(each.device)]),
                     .device = each.device,
                     .verdict = each.verdict,
                     .hidden = true,
                     .weight = each.weight};
    for (const Finding& finding : each.findings) {
      if (finding.severity != Severity::error || has_error(shown.findings, finding.kind)) continue;
      shown.findings.push_back(
          {.kind = finding.kind,
           .message = fmt::format("{} in a hidden case", name_of(finding.kind))});
    }
    each = std::move(shown);
  }
}

void conceal_hidden(Report& report) {
  for (CellResult& cell : report.cells) conceal_hidden(cell);
}

}  // namespace workbook
