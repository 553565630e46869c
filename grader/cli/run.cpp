// `grader run`: any CUDA program, under all the checks.
#include <optional>
#include <utility>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/output_diversion.hpp"
#include "cli/program_options.hpp"
#include "cli/shared_options.hpp"
#include "debug/explain_program.hpp"
#include "estimate/estimator.hpp"
#include "grading/listing.hpp"
#include "grading/program.hpp"
#include "page/page.hpp"
#include "report/json.hpp"
#include "report/program_report.hpp"

namespace workbook::cli {
namespace {

constexpr std::uint64_t kDefaultHostSeconds = 60;
constexpr std::size_t kListedLaunches = 10'000;

HostRequest limits_to_run_under(const Arguments& arguments) {
  constexpr std::uint64_t kMostMebibytes = 1 << 20, kMostSeconds = 1'000'000;
  HostRequest request{
      .program_arguments = program_arguments(arguments),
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
  request.schedule.number = arguments.number("--schedule", 0, UINT32_MAX).value_or(0);
  return request;
}

std::string page_of_run(const ProgramResult& program, page::Trace trace,
                        std::vector<debug::ThreadTrace> steps) {
  page::Page shown{.title = program.file, .plain_text = report::program_text(program, true, {})};
  shown.sections.push_back(page::program_section(program, std::move(trace)));
  shown.sections.back().steps = std::move(steps);
  return page::to_html(shown);
}

int run_any_program(const Arguments& arguments) {
  std::optional<OutputDiversion> diversion;
  if (report_takes_standard_output(arguments)) diversion.emplace();
  page::TraceRecorder recorder;
  HostRequest request = limits_to_run_under(arguments);
  if (arguments.has("--html")) request.observer = &recorder;
  const Card& card = request.card.emplace(chosen_card(arguments));
  const bool profiles = wants_profile(arguments);
  const Toolkit toolkit = find_toolkit();
  Backends backends = make_backends(chosen_devices(arguments), {request.device_memory_bytes, getenv("T") ? unsigned(atoi(getenv("T"))) : 2, true});
  if (backends.deciding == backends.checking) {
    using estimate::Estimating;
    backends.deciding =
        estimate::with_estimates(backends.checking, toolkit, card,
                                 profiles ? Estimating::all_launches : Estimating::timed_launches);
  }
  const CompileRequest sources = program_to_compile(arguments, "FILE");
  std::vector<debug::ThreadTrace> steps;
  debug::Replays replays{{toolkit, sources}, arguments.has("--html") ? &steps : nullptr};
  Report report{.program = check_program(toolkit, sources, request, backends,
                                         debug::program_explainer(replays))};
  diversion.reset();

  ProgramResult& program = report.program.value();
  if (!profiles) {
    for (LaunchRecord& launch : program.run.launches) launch.estimate.reset();
  } else if (program.compiled) {
    program.listings = list_kernels(toolkit, compile(toolkit, sources).modules,
                                    program.run.launches, card.target().architecture());
  }
  show(report::program_text(program, profiles, style_of(stderr), arguments.has("--assembly")),
       stderr);
  if (arguments.has("--json")) write_report(arguments, "--json", report::to_json(report));
  if (arguments.has("--html"))
    write_report(arguments, "--html", page_of_run(program, recorder.take(), std::move(steps)));
  return exit_code(report);
}

}  // namespace

Command run_command() {
  using Count = Option::Count;
  return {
      .name = "run",
      .summary = "Run any CUDA program under the checks",
      .options =
          {{"FILE", Count::many, "FILE",
            "Sources and objects, with any of nvcc's flags; or what `grader nvcc` built", true},
           {"-I", Count::many, "DIR", "Also look for headers here"},
           {"-D", Count::many, "NAME[=VALUE]", "Define a macro"},
           {"-G", Count::flag, "", "Do not optimise kernels, which can delete a faulty access"},
           {"--profile", Count::flag, "", "Estimate each launch's time, and show what costs most"},
           assembly_option(),
           card_option(),
           device_option(),
           json_option(),
           html_option(),
           {"--schedule", Count::one, "N",
            "Run blocks, warps and lanes in another order (default 0)"},
           {"--memory", Count::one, "MIB", "The simulator's memory (default 4096)"},
           {"--instructions", Count::one, "N",
            "The most warp instructions in one launch (default 2000000000)"},
           {"--time-limit", Count::one, "SECONDS", "Processor time for host code (default 60)"},
           {"--", Count::many, "ARGS", "The program's own arguments"}},
      .examples = {"grader run saxpy.cu", "grader run -O3 -arch=sm_80 sgemm.cu -lcublas -o sgemm",
                   "grader run main.cpp kernels.cu -I include -D N=1024 -- input.txt",
                   "grader run transpose.cu --profile", "grader run transpose.cu --html page.html"},
      .run = run_any_program,
      .takes_nvcc_flags = true};
}

}  // namespace workbook::cli
