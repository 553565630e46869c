#include "grading/diagnosis.hpp"

#include <algorithm>

#include "grading/diagnosis/evidence.hpp"

namespace workbook {
namespace {

diagnosis::Evidence gather_evidence(const OutputMap& output,
                                    const std::vector<LaunchRecord>& launches,
                                    LaunchedBy launched_by) {
  diagnosis::Evidence evidence{.output = output,
                               .launch = launches.size() == 1 ? launches.data() : nullptr,
                               .launched_by = launched_by,
                               .data = diagnosis::sides_of(output.shape)};
  for (std::size_t i = 0; i < output.states.size(); ++i) {
    const ElementState state = output.states[i];
    const bool padding = state == ElementState::padding || state == ElementState::padding_changed;
    if (padding && i < evidence.data[0]) evidence.data[0] = i;
    if (state == ElementState::never_written) ++evidence.missing;
    if (state == ElementState::written_twice) ++evidence.written_twice;
    if (state == ElementState::padding_changed) ++evidence.padding_changed;
    if (state == ElementState::wrong) evidence.wrong.push_back(i);
    if (state != ElementState::never_written && state != ElementState::padding) {
      evidence.written.push_back(i);
    }
  }
  return evidence;
}

/// Whether some element has got its value from no thread.
bool has_copied_elements(const OutputMap& output) {
  for (std::size_t i = 0; i < output.states.size(); ++i) {
    const bool changed = output.before.empty() || output.before[i] != output.got[i];
    if (output.states[i] <= ElementState::wrong && output.writers[i] < 0 && changed) return true;
  }
  return false;
}

}  // namespace

std::string diagnose(const OutputMap& output, const std::vector<LaunchRecord>& launches,
                     LaunchedBy launched_by, FilledBy filled_by) {
  if (output.states.empty() || output.states.size() != output.shape.count()) return "";
  diagnosis::Evidence evidence = gather_evidence(output, launches, launched_by);
  if (filled_by == FilledBy::copy) evidence.launch = nullptr;
  if (evidence.written.empty()) {
    if (launches.empty()) return "No kernel ran. Is the launch missing, or skipped for this size?";
    if (filled_by == FilledBy::copy) return "Nothing was copied to " + output.name + ".";
    return output.strays.empty() ? "No thread stored anything in " + output.name + "." : "";
  }
  if (std::string cause = from_coverage(evidence); !cause.empty()) return cause;
  return from_values(evidence);
}

void add_diagnoses(const Cell& cell, bool counted, CaseResult& result) {
  // These errors are the cause themselves. A race or a stray index still leaves a telling pattern.
  for (const FindingKind kind :
       {FindingKind::uninitialized, FindingKind::barrier, FindingKind::api_misuse,
        FindingKind::invalid_pointer, FindingKind::misaligned}) {
    if (has_error(result.findings, kind)) return;
  }
  for (const OutputMap& map : result.outputs) {
    const auto finding = std::ranges::find_if(result.findings, [&](const Finding& each) {
      return each.kind == FindingKind::wrong_output && each.element &&
             each.element->array == map.name;
    });
    if (finding == result.findings.end()) continue;
    const Parameter& parameter = *cell.find_parameter(map.name);
    if (parameter.any_order || parameter.returned) continue;
    const bool copied = parameter.is_on_host() || (counted && has_copied_elements(map));
    finding->advice =
        diagnose(map, result.launches, cell.host_entry ? LaunchedBy::student : LaunchedBy::grader,
                 copied ? FilledBy::copy : FilledBy::kernels);
  }
}

}  // namespace workbook
