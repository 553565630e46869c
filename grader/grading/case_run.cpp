#include "grading/case_run.hpp"

#include <algorithm>

#include "grading/diagnosis.hpp"
#include "grading/host_work.hpp"
#include "grading/kept_output.hpp"
#include "grading/memory_cap.hpp"
#include "grading/output_findings.hpp"
#include "grading/program_files.hpp"
#include "grading/reference.hpp"
#include "grading/rules.hpp"
#include "grading/source_tokens.hpp"
#include "grading/traps.hpp"
#include "process/paths.hpp"
#include "text/unicode.hpp"
#include "toolchain/entry.hpp"

namespace workbook {
namespace {

constexpr std::size_t kMostKeptLaunches = 1000;

bool doing_nothing_passes(const Workload& workload) {
  for (std::size_t i = 0; i < workload.inputs.size(); ++i) {
    const Parameter& parameter = workload.cell->parameters[i];
    if (!parameter.is_output()) continue;
    if (parameter.by_checker && workload.plan.shapes[i].elements() != 0) return false;
    const std::vector<reference_abi::Mark>& marks = workload.expected[i].marks;
    const auto end = marks.begin() + static_cast<std::ptrdiff_t>(workload.expected[i].checked);
    if (std::find(marks.begin(), end, reference_abi::computed) == end) continue;
    if (!parameter.is_input() || !Comparison(workload, i, {.bytes = workload.inputs[i]}).passed())
      return false;
  }
  const bool checks_a_program = workload.cell->program && !workload.cell->checker.empty();
  return workload.printed.empty() && !checks_a_program &&
         file_findings(workload, {{kStdout, ""}}).empty();
}

bool is_the_courses(const Cell& cell, const std::filesystem::path& file) {
  return std::ranges::any_of(cell.include_dirs,
                             [&](const auto& folder) { return lies_within(file, folder); });
}

std::vector<ArrayEvidence> evidence_of(const std::map<std::size_t, Comparison>& comparisons,
                                       const AccessLog& log, bool counted) {
  std::vector<ArrayEvidence> arrays;
  arrays.reserve(comparisons.size());
  for (const auto& [index, comparison] : comparisons) {
    arrays.push_back(
        {comparison, log.array(index), log, counted && !comparison.parameter.is_on_host()});
  }
  return arrays;
}

void add_output_findings(const std::vector<ArrayEvidence>& arrays, std::vector<Finding>& findings) {
  for (const ArrayEvidence& array : arrays) {
    for (Finding& finding : output_findings(array)) {
      if (finding.kind == FindingKind::uninitialized && has_error(findings, finding.kind)) continue;
      findings.push_back(std::move(finding));
    }
  }
}

void judge_finished_run(Device& device, Harness& harness, const EntryRun& run,
                        const Workload& workload, const CompiledSource& compiled,
                        const HarnessOptions& options, Maps maps, CaseResult& result,
                        std::vector<RuleOutcome>& rules) {
  const bool counted = options.capabilities.observes_accesses;
  const std::map<std::size_t, Comparison> comparisons = harness.compare();
  const RunEvidence evidence{.workload = workload,
                             .measured = harness.measured(run),
                             .counted = counted,
                             .arrays = evidence_of(comparisons, harness.log(), counted),
                             .source_tokens = compiled.tokens,
                             .program = compiled.program,
                             .sandboxed = options.sandboxed,
                             .check_computed_by_kernels = [&] {
                               return check_computed_by_kernels(device, workload, compiled.program,
                                                                options, harness);
                             }};
  add_output_findings(evidence.arrays, result.findings);
  if (auto finding = workload.reference->check(workload, comparisons, run.files))
    result.findings.push_back(std::move(*finding));
  if (workload.cell->program) {
    for (Finding& finding : file_findings(workload, run.files, &result.outputs))
      result.findings.push_back(std::move(finding));
  } else if (!options.variation.second_call) {  // Two calls print twice.
    if (auto finding = printed_finding(workload, run.printed))
      result.findings.push_back(std::move(*finding));
  }
  if (options.variation.is_usual()) apply_rules(evidence, result, rules);
  if (maps == Maps::of_failures && !has_error(result.findings)) return;
  for (const ArrayEvidence& array : evidence.arrays) {
    const Parameter& parameter = array.comparison.parameter;
    if (parameter.is_output() && !parameter.by_checker && !parameter.returned)
      result.outputs.push_back(output_map(array));
  }
  if (options.variation.is_usual()) add_diagnoses(*workload.cell, counted, result);
}

CaseRun run_on_device(Device& device, const Workload& workload, const CompiledSource& compiled,
                      const HarnessOptions& options, Maps maps) {
  const Case& source = *workload.plan.source;
  Harness harness(device, workload, compiled.program, options);
  EntryRun run = harness.run();
  CaseResult result{.name = source.name,
                    .hidden = source.hidden,
                    .weight = source.weight,
                    .variables = shown_variables(workload),
                    .findings = std::move(run.findings),
                    .launches = std::move(run.launches),
                    .output = kept_output(run.printed),
                    .not_checked = options.capabilities.not_checked};
  for (Finding& finding : result.findings) {
    const auto is_said = [&](const std::string& words) {
      return finding.message.find(words) != std::string::npos;
    };
    if (std::ranges::any_of(workload.cell->strict_notes, is_said))
      finding.severity = Severity::error;
  }
  std::vector<RuleOutcome> rules = rules_that_apply(workload, harness.measured(run));
  if (run.finished)
    judge_finished_run(device, harness, run, workload, compiled, options, maps, result, rules);
  TrapEvidence traps;
  if (!options.variation.second_call) {
    traps = gather_trap_evidence(workload, harness, run, options.capabilities.observes_accesses,
                                 result.findings);
  }
  if (result.launches.size() > kMostKeptLaunches) result.launches.resize(kMostKeptLaunches);

  for (Finding& finding : result.findings) {
    const bool judged =
        finding.kind == FindingKind::rule || finding.kind == FindingKind::wrong_output;
    if (judged && finding.where.line == 0) finding.where = compiled.program.entry_line;
  }
  std::stable_partition(result.findings.begin(), result.findings.end(),
                        [](const Finding& finding) { return finding.severity == Severity::error; });
  if (has_error(result.findings)) result.verdict = Verdict::fail;
  if (has_error(result.findings, FindingKind::unsupported)) result.verdict = Verdict::unsupported;
  const bool trivial = doing_nothing_passes(workload);
  return {.result = std::move(result),
          .bytes = workload.plan.bytes,
          .trivial = trivial,
          .ran_out_of_time = run.ran_out_of_time,
          .ran_out_of_instructions = run.ran_out_of_instructions,
          .order_dependent = run.order_dependent,
          .may_keep_state = run.may_keep_state,
          .traps = std::move(traps),
          .rules = std::move(rules)};
}

}  // namespace

CompiledSource::CompiledSource(const Toolkit& toolkit, const Cell& cell,
                               const CompileRequest& request)
    : program(compile(toolkit, request)),
      line_table(program, request.sandboxed),
      debug_build(toolkit, request) {
  SourceSet own{.files = {{.shown = request.shown_as}}};
  for (const auto& [shown, text] : program.texts) {
    if (is_the_courses(cell, program.origins.at(shown))) continue;
    own.files.push_back({.shown = shown, .text = text});
    for (std::string& token : source_tokens(text)) tokens.push_back(std::move(token));
  }
  if (cell.program) program.entry_line = find_entry_line({.name = "main"}, own);
}

std::vector<std::pair<std::string, double>> shown_variables(const Workload& workload) {
  std::vector<std::pair<std::string, double>> shown;
  for (const Parameter& parameter : workload.cell->parameters) {
    if (parameter.is_variable())
      shown.emplace_back(parameter.name, workload.plan.values.at(parameter.name));
  }
  for (const Variable& variable : workload.plan.source->variables) {
    if (workload.cell->find_parameter(variable.name) != nullptr) continue;
    shown.emplace_back(variable.name, workload.plan.values.at(variable.name));
  }
  return shown;
}

CaseRun run_case(Backend& backend, const Workload& workload, const CompiledSource& compiled,
                 HarnessOptions options, Maps maps) {
  options.capabilities = backend.capabilities();
  options.line_table = &compiled.line_table;
  CaseRun run;
  backend.lend([&](Device& device) {
    SkippedBarrierCheck checked(device, compiled.program, compiled.debug_build);
    run = run_within_cap(device, workload, compiled.program, options.memory_cap, [&] {
      return run_on_device(options.variation.is_usual() ? checked : device, workload, compiled,
                           options, maps);
    });
  });
  run.result.device = backend.kind();
  run.result.variation = options.variation;
  return run;
}

std::vector<Finding> check_arrays(Harness& harness) {
  const std::map<std::size_t, Comparison> comparisons = harness.compare();
  std::vector<Finding> findings;
  add_output_findings(evidence_of(comparisons, harness.log(), false), findings);
  const Workload& workload = harness.workload();
  if (auto finding = workload.reference->check(workload, comparisons, {}))
    findings.push_back(std::move(*finding));
  return findings;
}

}  // namespace workbook
