#include "grading/grade.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "grading/case_schedule.hpp"
#include "grading/score.hpp"
#include "grading/source_tokens.hpp"
#include "sim/simulator.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "storage/installation.hpp"
#include "text/decode.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;

/// The compiler refuses a larger file with a finding.
constexpr std::uintmax_t kMostTokenisedBytes = 16 << 20;

std::vector<std::string> tokens_of(const fs::path& file) {
  if (!fs::is_regular_file(file) || fs::file_size(file) > kMostTokenisedBytes) return {};
  return source_tokens(read_text(file));
}

fs::path graded_file(const Cell& cell, const GradeOptions& options) {
  return options.file.empty() ? cell.exercise : options.file;
}

CaseRun simulate(const Cell& cell, const Reference& reference, const Answer& answer,
                 const GradeOptions& options, const Case& source, Probe* observer, Maps maps) {
  const Workload workload = make_workload(cell, reference, source, options.seed);
  return run_case(*sim::make_simulator(), workload, answer,
                  {.sandboxed = options.sandboxed, .observer = observer}, maps);
}

/// A wrong output with no other error to explain it, and no diagnosis that some right elements
/// back.
bool is_unexplained(const CaseResult& result) {
  const auto explains = [](const Finding& finding) {
    return finding.severity == Severity::error && finding.kind != FindingKind::wrong_output &&
           finding.kind != FindingKind::rule;
  };
  if (!has_error(result.findings, FindingKind::wrong_output) ||
      std::any_of(result.findings.begin(), result.findings.end(), explains)) {
    return false;
  }
  const auto has_right = [](const OutputMap& map) {
    return std::find(map.states.begin(), map.states.end(), ElementState::right) != map.states.end();
  };
  return result.findings.front().advice.empty() ||
         !std::all_of(result.outputs.begin(), result.outputs.end(), has_right);
}

/// The optimiser may delete the use of an unset variable, or an access out of bounds. -G keeps it.
void add_unoptimised_findings(const Toolkit& toolkit, const Attempt& attempt, CaseResult& result) {
  const Case& source = *attempt.cell.find_case(result.name);
  CompileRequest request = compile_request(attempt.cell, attempt.options);
  request.unoptimised = true;
  const Answer answer{compile(toolkit, request), attempt.answer.tokens};
  if (!answer.program.ok() || source.gpu_only) return;
  std::vector<Finding> found = simulate(attempt.cell, attempt.reference, answer, attempt.options,
                                        source, nullptr, Maps::of_failures)
                                   .result.findings;
  std::erase_if(found, [](const Finding& finding) {
    const FindingKind kind = finding.kind;
    return finding.severity != Severity::error ||
           (kind != FindingKind::uninitialized && kind != FindingKind::out_of_bounds &&
            kind != FindingKind::race && kind != FindingKind::invalid_pointer &&
            kind != FindingKind::misaligned);
  });
  if (found.empty()) return;
  for (Finding& finding : result.findings) {
    if (finding.kind == FindingKind::wrong_output) finding.advice.clear();
  }
  for (Finding& finding : found) finding.message += " (seen with the optimiser off)";
  result.findings.insert(result.findings.begin(), found.begin(), found.end());
}

/// Under `both`, an unusable GPU is only a note.
bool gpu_takes_part(const Toolkit& toolkit, const GradeOptions& options, CellResult& result) {
  if (options.devices == Devices::sim) return false;
  const std::optional<std::string> problem = options.gpu->problem(toolkit.version);
  if (!problem) return true;
  if (options.devices == Devices::gpu) throw gpu::Unavailable(*problem);
  result.findings.push_back({.kind = FindingKind::unsupported,
                             .severity = Severity::note,
                             .message = "not run on a GPU: " + *problem});
  return false;
}

void run_and_score(const Toolkit& toolkit, const Attempt& attempt, bool on_gpu,
                   CellResult& result) {
  const GradeOptions& options = attempt.options;
  const DeviceKind deciding = options.devices == Devices::gpu ? DeviceKind::gpu : DeviceKind::sim;
  std::vector<CaseRun> runs = run_cases(attempt, deciding);
  if (on_gpu && deciding == DeviceKind::sim) {
    for (CaseRun& run : run_cases(attempt, DeviceKind::gpu)) runs.push_back(std::move(run));
  }
  if (runs.empty()) {
    throw Error(fmt::format("{}: only a GPU can run {}; use --device gpu", attempt.cell.id,
                            options.only_case ? "this case" : "its cases"));
  }
  result.verdict = verdict_of(runs);
  result.points = points_of(attempt.cell, runs, deciding);
  result.reported_case = case_to_report(runs, options.only_case.has_value());
  for (CaseRun& run : runs) result.cases.push_back(std::move(run.result));

  const bool stopped =
      options.stop_when && std::any_of(result.cases.begin(), result.cases.end(), options.stop_when);
  for (std::size_t i = 0; i < result.cases.size(); ++i) {
    CaseResult& each = result.cases[i];
    const bool reported = result.reported_case == i;
    if (reported && !stopped && is_unexplained(each))
      add_unoptimised_findings(toolkit, attempt, each);
    if (!reported || !options.output_maps) each.outputs.clear();
  }
}

}  // namespace

Entry entry_of(const Cell& cell) {
  Entry entry{.kind = cell.host_entry ? Entry::Kind::host : Entry::Kind::kernel,
              .name = cell.entry};
  for (const Parameter& parameter : cell.parameters) {
    if (parameter.is_symbol()) continue;
    const char* qualifier = parameter.role == Parameter::Role::in ? "const " : "";
    entry.parameters.push_back(
        {qualifier + parameter.type.name + (parameter.is_array() ? "*" : ""), parameter.name});
  }
  return entry;
}

CompileRequest compile_request(const Cell& cell, const GradeOptions& options) {
  const fs::path file = graded_file(cell, options);
  return {.sources = {file},
          .shown_as = options.shown_as.empty() ? shown_path(file) : options.shown_as,
          .include_dirs = cell.include_dirs,
          .entry = entry_of(cell),
          .sandboxed = options.sandboxed};
}

bool is_untouched(const Cell& cell, const fs::path& source) {
  const std::vector<std::string> tokens = tokens_of(source);
  return !tokens.empty() && tokens == tokens_of(cell.stub);
}

CellResult grade_cell(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options) {
  const fs::path file = graded_file(cell, options);
  const CompileRequest request = compile_request(cell, options);
  CellResult result{.id = cell.id,
                    .title = cell.title,
                    .file = request.shown_as,
                    .max_points = cell.max_points,
                    .has_hidden_cases = cell.has_hidden_cases,
                    .provenance = {.compiler_version = toolkit.version,
                                   .grader_version = std::string(grader_version()),
                                   .spec_hash = cell.spec_hash}};
  chosen_cases(cell, options, DeviceKind::sim);  // Refuses an unknown case before any work is done.
  const bool on_gpu = gpu_takes_part(toolkit, options, result);
  if (options.file.empty() && !fs::exists(file)) return result;
  result.provenance.source_hash = sha256(read_file(file));
  const bool untouched = !options.run_stub && is_untouched(cell, file);
  if (untouched && !cell.bug) return result;

  // Not with one thread: that is how marking keeps within its cores and memory.
  auto building = std::async(options.threads == 1 ? std::launch::deferred : std::launch::async,
                             [&] { return Reference(cell); });
  const Answer answer{compile(toolkit, request), tokens_of(file)};
  const Reference reference = building.get();
  result.findings.insert(result.findings.begin(), answer.program.findings.begin(),
                         answer.program.findings.end());
  result.diagnostics = answer.program.diagnostics;
  if (!answer.program.ok()) {
    result.verdict = has_error(result.findings, FindingKind::compile) ||
                             !has_error(result.findings, FindingKind::unsupported)
                         ? Verdict::compile_error
                         : Verdict::unsupported;
    return result;
  }
  run_and_score(toolkit, {cell, reference, answer, options}, on_gpu, result);
  if (untouched) {
    result.verdict = Verdict::not_started;
    result.points = 0;
  }
  return result;
}

CaseResult observe_case(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                        const std::string& case_name, Probe* observer) {
  GradeOptions one = options;
  one.only_case = case_name;
  const std::vector<const Case*> cases = chosen_cases(cell, one, DeviceKind::sim);
  if (cases.empty()) throw Error(fmt::format("only a GPU can run case \"{}\"", case_name));
  const CompileRequest request = compile_request(cell, options);
  const Answer answer{compile(toolkit, request), tokens_of(request.sources.front())};
  if (!answer.program.ok()) throw Error(request.shown_as + " does not compile");
  return simulate(cell, Reference(cell), answer, options, *cases.front(), observer, Maps::always)
      .result;
}

}  // namespace workbook
