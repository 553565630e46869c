#include "debug/explain_cell.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "debug/finding_watch.hpp"
#include "debug/replaying_device.hpp"
#include "grading/case_run.hpp"
#include "grading/reference.hpp"
#include "storage/error.hpp"

namespace workbook::debug {
namespace {

constexpr std::uint64_t kLargestCaseCopy = 512 << 20;
/// Of the many launches that may have written an element, only the last ones are replayed.
constexpr std::size_t kLastLaunches = 8, kFewLaunches = 32;
/// Beside the reported case, others run again while they have no more instructions than this in
/// all.
constexpr std::uint64_t kInstructionsOfOtherCases = 2'000'000;

bool may_be_of(const Finding& finding, const std::string& kernel, Dim3 grid, Dim3 block) {
  return finding.grid == grid && finding.block == block &&
         (finding.kernel.empty() || finding.kernel == kernel);
}

/// Whether a launch reports it itself. The others come from a -G build, or from the outputs.
bool is_reported_by_launch(const Finding& finding) {
  return !is_about_a_store(finding) && finding.kind != FindingKind::barrier &&
         finding.kind != FindingKind::uninitialized && !finding.message.ends_with("optimiser off)");
}

class CaseExplainer final : public ReplayingDevice {
 public:
  CaseExplainer(Device& device, const Compiled& program, Replays& replays, const Cell& cell,
                CaseResult& result)
      : ReplayingDevice(device, program, replays), result_(result) {
    for (Finding& finding : result.findings) {
      if (!can_be_watched(finding)) continue;
      const Parameter* array = is_about_a_store(finding) && finding.element
                                   ? cell.find_parameter(finding.element->array)
                                   : nullptr;
      targets_.push_back({&finding, array != nullptr ? &array->type : nullptr});
      follows_values_ |= finding.kind == FindingKind::wrong_output;
    }
    follows_values_ &= warp_instructions(result.launches) <= kSmallLaunch &&
                       result.launches.size() <= kFewLaunches;
  }

  LaunchResult launch(const Launch& launch) override {
    std::vector<Target*> wanted;
    const std::string kernel = source_name(launch.kernel);
    for (Target& target : targets_) {
      if (may_be_of(*target.finding, kernel, launch.grid, launch.block) && is_due(target))
        wanted.push_back(&target);
    }
    ++launches_seen_;
    const bool needed = !wanted.empty() || follows_values_ || wants_first_trace(launch);
    if (!needed || replays_.work_left == 0 || copied_bytes_ > 4 * kLargestCaseCopy)
      return launch_for_real(launch);
    Snapshot snapshot = take_snapshot(kLargestCaseCopy);
    copied_bytes_ += allocated_bytes_;
    LaunchResult result = launch_for_real(launch);
    std::erase_if(wanted, [&](const Target* target) {
      const auto is_it = [&](const Finding& each) { return is_same_event(each, *target->finding); };
      return is_reported_by_launch(*target->finding) &&
             std::ranges::none_of(result.findings, is_it);
    });
    if (!follows_values_) provenance_.overwritten(0, UINT64_MAX);
    replay(launch, result, std::move(snapshot), wanted, follows_values_);
    return result;
  }

  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override {
    provenance_.overwritten(to, from.size());
    ReplayingDevice::write(to, from, order);
  }
  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override {
    provenance_.overwritten(to, bytes);
    ReplayingDevice::copy(to, from, bytes, order);
  }
  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override {
    provenance_.overwritten(to, bytes);
    ReplayingDevice::fill(to, value, bytes, order);
  }

  /// Takes back what was said of a store that turned out not to be the last.
  void conclude() {
    for (const Target& target : targets_) {
      Bytes left(target.is_explained ? target.bytes.size() : 0);
      if (!left.empty()) read(left, target.address, {});
      if (target.is_explained && left == target.bytes) continue;
      target.finding->values.clear();
      target.finding->origins.clear();
    }
  }

 private:
  bool is_due(const Target& target) const {
    if (!is_about_a_store(*target.finding)) return !target.is_explained;
    const auto later =
        std::span(result_.launches).subspan(std::min(launches_seen_, result_.launches.size()));
    const std::size_t alike = std::ranges::count_if(later, [&](const LaunchRecord& launch) {
      return may_be_of(*target.finding, launch.kernel, launch.grid, launch.block);
    });
    return follows_values_ || alike <= kLastLaunches;
  }

  const CaseResult& result_;
  std::deque<Target> targets_;
  bool follows_values_ = false;  // Through all blocks of all launches.
  std::size_t launches_seen_ = 0;
  std::uint64_t copied_bytes_ = 0;
};

/// One of a cell's entries, ready to run its cases again.
class EntryExplainer {
 public:
  EntryExplainer(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                 std::vector<ThreadTrace>* traces)
      : cell_(cell),
        options_(options),
        compiled_(toolkit, cell, compile_request(cell, options)),
        reference_(cell),
        replays_{DebugProgram(toolkit, compile_request(cell, options)), traces} {}

  void explain(CaseResult& result) {
    const Case* source = cell_.find_case(result.name);
    if (source == nullptr || source->gpu_only || !compiled_.program.ok() || replays_.work_left == 0)
      return;
    const Workload workload = make_workload(cell_, reference_, *source, options_.seed);
    Backend& backend = *options_.backends.checking;
    backend.lend([&](Device& device) {
      CaseExplainer explainer(device, compiled_.program, replays_, cell_, result);
      Harness(explainer, workload, compiled_.program,
              {.capabilities = backend.capabilities(),
               .sandboxed = options_.sandboxed,
               .line_table = &compiled_.line_table,
               .variation = result.variation})
          .run();
      explainer.conclude();
    });
  }

 private:
  const Cell& cell_;
  const GradeOptions& options_;
  CompiledSource compiled_;
  Reference reference_;
  Replays replays_;
};

/// A second call runs on other data first, whose findings would look like its own.
bool can_run_again(const CaseResult& result) {
  return !result.hidden && !result.variation.second_call && result.verdict != Verdict::unsupported;
}

}  // namespace

void explain_findings(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                      CellResult& result) {
  std::vector<CaseResult*> failed;
  for (std::size_t i = 0; i < result.cases.size(); ++i) {
    CaseResult& each = result.cases[i];
    if (each.device == DeviceKind::sim && can_run_again(each) &&
        std::ranges::any_of(each.findings, can_be_watched)) {
      failed.insert(result.reported_case == i ? failed.begin() : failed.end(), &each);
    }
  }
  std::map<const Cell*, EntryExplainer> entries;
  std::uint64_t instructions_left = kInstructionsOfOtherCases;
  for (CaseResult* each : failed) {
    if (each != failed.front()) {
      if (warp_instructions(each->launches) > instructions_left ||
          has_error(each->findings, FindingKind::timeout))
        continue;
      instructions_left -= warp_instructions(each->launches);
    }
    const Cell& entry = cell.owner_of(each->name);
    CaseResult explained = {.name = each->name,
                            .findings = each->findings,
                            .launches = each->launches,
                            .variation = each->variation};
    try {
      entries.try_emplace(&entry, toolkit, entry, options, nullptr)
          .first->second.explain(explained);
    } catch (const Error&) {
      return;  // The findings stand without their values.
    }
    each->findings = std::move(explained.findings);
  }
}

std::vector<ThreadTrace> traces_of_case(const Toolkit& toolkit, const Cell& cell,
                                        const GradeOptions& options, CaseResult result) {
  std::vector<ThreadTrace> traces;
  if (can_run_again(result))
    EntryExplainer(toolkit, cell.owner_of(result.name), options, &traces).explain(result);
  return traces;
}

}  // namespace workbook::debug
