// `grader run`: any CUDA program, under all the checks.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "gpu/gpu_device.hpp"
#include "page/page.hpp"
#include "process/process.hpp"
#include "report/json.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/printer.hpp"
#include "report/terminal/profile.hpp"
#include "runtime/server/crash.hpp"
#include "runtime/server/host_run.hpp"
#include "sim/simulator.hpp"
#include "storage/descriptor.hpp"
#include "storage/error.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::cli {
namespace {

constexpr std::uint64_t kDefaultHostSeconds = 60;
constexpr std::size_t kListedLaunches = 10'000;

/// While it lives, what children print goes to standard error, leaving standard output to a report.
class OutputDiversion {
 public:
  OutputDiversion() : saved_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  OutputDiversion(const OutputDiversion&) = delete;
  OutputDiversion& operator=(const OutputDiversion&) = delete;
  ~OutputDiversion() { dup2(saved_.get(), STDOUT_FILENO); }

 private:
  Descriptor saved_;
};

struct ProgramRun {
  Compiled program;
  HostOutcome outcome;
};

CompileRequest program_to_compile(const Arguments& arguments) {
  const std::vector<std::string> files = arguments.list("FILE"), folders = arguments.list("-I");
  return {.sources = {files.begin(), files.end()},
          .include_dirs = {folders.begin(), folders.end()},
          .defines = arguments.list("-D"),
          .unoptimised = arguments.has("-G")};
}

HostRequest limits_to_run_under(const Arguments& arguments) {
  constexpr std::uint64_t kMostMebibytes = 1 << 20, kMostSeconds = 1'000'000;
  HostRequest request{
      .program_arguments = arguments.list("--"),
      .inherit_streams = true,
      .time_limit = std::chrono::seconds(
          arguments.number("--time-limit", 1, kMostSeconds).value_or(kDefaultHostSeconds)),
      .instruction_budget = UINT64_MAX,
      .launch_instruction_budget =
          arguments.number("--instructions", 1).value_or(Launch{}.instruction_budget),
      .launch_record_limit = kListedLaunches};
  if (const auto mebibytes = arguments.number("--memory", 1, kMostMebibytes)) {
    request.device_memory_bytes = *mebibytes << 20;
  }
  return request;
}

void run_on_simulator(ProgramRun& run, const HostRequest& request) {
  const auto device = sim::make_simulator({.memory_bytes = request.device_memory_bytes});
  run.outcome = run_host_code(*device, run.program, request);
  for (Finding& finding : run.outcome.findings) {
    if (finding.kind == FindingKind::timeout && !finding.kernel.empty()) {
      finding.advice += " If the kernel does end, raise the limit with --instructions.";
    }
  }
}

void run_on_real_gpu(ProgramRun& run, const HostRequest& request) {
  ProcessRequest process{.arguments = request.program_arguments, .inherit_streams = true};
  process.arguments.insert(process.arguments.begin(), run.program.executable);
  const ProcessResult ending = run_process(process);
  if (run.outcome.exit_status == 0) run.outcome.exit_status = ending.exit_status;
  if (ending.signal != 0 && ending.signal != SIGPIPE) {
    add_finding(run.outcome.findings, runtime::ended_by_signal(ending.signal, {}));
  }
  run.outcome.remarks.emplace_back(
      "On the GPU, bounds, races, unwritten values, barriers and CUDA calls were not checked.");
}

bool build_program(ProgramRun& run, const Toolkit& toolkit, const CompileRequest& sources) {
  run.program = compile(toolkit, sources);
  if (!run.program.ok()) run.outcome.exit_status = kExitFailed;
  return run.program.ok();
}

ProgramRun build_and_run(const Arguments& arguments, Probe* observer) {
  HostRequest request = limits_to_run_under(arguments);
  request.observer = observer;
  const Devices devices = chosen_devices(arguments);
  const Toolkit toolkit = find_toolkit();
  const std::string no_gpu = devices == Devices::sim ? "" : gpu::probe(toolkit.version).problem;
  if (devices == Devices::gpu && !no_gpu.empty()) throw Error(no_gpu);

  CompileRequest sources = program_to_compile(arguments);
  ProgramRun run;
  if (devices != Devices::gpu && build_program(run, toolkit, sources))
    run_on_simulator(run, request);
  if (!no_gpu.empty()) {
    run.outcome.remarks.push_back("Not run on a GPU: " + no_gpu);
  } else if (devices != Devices::sim) {
    sources.real_runtime = true;
    if (build_program(run, toolkit, sources)) run_on_real_gpu(run, request);
  }
  auto& findings = run.outcome.findings;
  findings.insert(findings.begin(), run.program.findings.begin(), run.program.findings.end());
  return run;
}

std::size_t errors_among(const std::vector<Finding>& findings) {
  return std::count_if(findings.begin(), findings.end(),
                       [](const Finding& finding) { return finding.severity == Severity::error; });
}

int exit_code_of_run(const HostOutcome& outcome) {
  if (!has_error(outcome.findings)) return outcome.exit_status;
  const bool at_fault =
      std::any_of(outcome.findings.begin(), outcome.findings.end(), [](const Finding& finding) {
        return finding.severity == Severity::error && finding.kind != FindingKind::unsupported;
      });
  return at_fault ? kExitFailed : kExitUnsupported;
}

/// A few launches are shown one by one, since a kernel's costs may depend on its arguments.
std::vector<KernelTotals> kernels_to_profile(const HostOutcome& outcome) {
  constexpr std::size_t kFewLaunches = 20;
  if (outcome.launches.size() > kFewLaunches) return outcome.kernels;
  std::vector<KernelTotals> each;
  each.reserve(outcome.launches.size());
  for (const LaunchRecord& launch : outcome.launches) each.push_back({launch, 1});
  return each;
}

/// Empty when there is nothing to say, so that a clean program's streams are its own.
std::string report_of_run(const ProgramRun& run, bool with_profile, const Style& style) {
  const TerminalPrinter printer{style};
  const HostOutcome& outcome = run.outcome;
  std::vector<Finding> shown = outcome.findings;
  std::string text = displayable(run.program.diagnostics, printer.style);
  if (!text.empty()) {  // nvcc has said these in its own words.
    std::erase_if(shown, [&](const Finding& finding) {
      return finding.kind == FindingKind::compile &&
             run.program.diagnostics.find(finding.message) != std::string::npos;
    });
  }
  if (!shown.empty()) text += "\n" + printer.findings(shown);
  if (with_profile && run.program.ok()) {
    text += "\n" + profile_text(kernels_to_profile(outcome), run.program.texts, printer.style);
  }
  for (const std::string& remark : outcome.remarks) {
    text += "\n" + paragraph(remark, printer.style, 0, Ink::faint);
  }
  if (const std::size_t errors = errors_among(outcome.findings); errors > 0) {
    text += "\n" + printer.style.paint(Ink::bad, counted(errors, "error")) + "\n";
  }
  return text;
}

std::string page_of_run(const std::string& name, const ProgramRun& run,
                        page::TraceRecorder& recorder) {
  page::Page shown{.title = name, .plain_text = report_of_run(run, true, {})};
  shown.sections.push_back(page::program_section(name, run.program, run.outcome,
                                                 recorder.take(run.outcome.array_names)));
  return page::to_html(shown);
}

int run_any_program(const Arguments& arguments) {
  std::optional<OutputDiversion> diversion;
  if (report_takes_standard_output(arguments)) diversion.emplace();
  page::TraceRecorder recorder;
  const ProgramRun run = build_and_run(arguments, arguments.has("--html") ? &recorder : nullptr);
  diversion.reset();

  show(report_of_run(run, arguments.has("--profile"), style_of(stderr)), stderr);
  if (arguments.has("--json")) {
    write_report(arguments, "--json",
                 report::run_to_json(run.outcome.exit_status, run.outcome.findings,
                                     run.outcome.launches, run.outcome.remarks));
  }
  if (arguments.has("--html")) {
    write_report(arguments, "--html", page_of_run(arguments.list("FILE").front(), run, recorder));
  }
  return exit_code_of_run(run.outcome);
}

}  // namespace

Command run_command() {
  using Count = Option::Count;
  return {
      .name = "run",
      .summary = "Run any CUDA program under the checks",
      .options =
          {{"FILE", Count::many, "FILE", "The program's .cu and .cpp files", true},
           {"-I", Count::many, "DIR", "Also look for headers here"},
           {"-D", Count::many, "NAME[=VALUE]", "Define a macro"},
           {"-G", Count::flag, "", "Do not optimise kernels, which can delete a faulty access"},
           {"--profile", Count::flag, "", "Show sectors, bank conflicts and divergence by line"},
           device_option(),
           json_option(),
           html_option(),
           {"--memory", Count::one, "MIB", "The simulator's memory (default 2048)"},
           {"--instructions", Count::one, "N",
            "The most warp instructions in one launch (default 2000000000)"},
           {"--time-limit", Count::one, "SECONDS", "Processor time for host code (default 60)"},
           {"--", Count::many, "ARGS", "The program's own arguments"}},
      .examples = {"grader run saxpy.cu",
                   "grader run main.cpp kernels.cu -I include -D N=1024 -- input.txt",
                   "grader run transpose.cu --profile", "grader run transpose.cu --html page.html"},
      .run = run_any_program};
}

}  // namespace workbook::cli
