#include "grading/diagnosis.hpp"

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

}  // namespace

std::string diagnose(const OutputMap& output, const std::vector<LaunchRecord>& launches,
                     LaunchedBy launched_by) {
  if (output.states.empty() || output.states.size() != output.shape.count()) return "";
  const diagnosis::Evidence evidence = gather_evidence(output, launches, launched_by);
  if (evidence.written.empty()) {
    return launches.empty() ? "No kernel ran. Is the launch missing, or skipped for this size?"
                            : "No thread stored anything in " + output.name + ".";
  }
  if (std::string cause = from_coverage(evidence); !cause.empty()) return cause;
  return from_values(evidence);
}

}  // namespace workbook
