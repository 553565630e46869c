#include "cli/trace_subject.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/output_diversion.hpp"
#include "cli/program_options.hpp"
#include "cli/run_limits.hpp"
#include "cli/shared_options.hpp"
#include "cli/study.hpp"
#include "estimate/cards.hpp"
#include "grading/case_queue.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "teaching/launch_plan.hpp"
#include "toolchain/nvcc/object_record.hpp"

namespace workbook::cli {
namespace {

constexpr std::uint64_t kDefaultTraceInstructions = 200'000'000;

Dim3 typed_index(const Arguments& arguments, const char* option) {
  const auto typed = arguments.text(option);
  if (!typed) return {0, 0, 0};
  std::vector<std::uint64_t> axes = parse_position(*typed, option);
  if (axes.size() > 3 || std::ranges::max(axes) > INT32_MAX)
    throw Error(fmt::format("no launch has a {} of {}", option, *typed));
  axes.resize(3);
  return {static_cast<std::uint32_t>(axes[0]), static_cast<std::uint32_t>(axes[1]),
          static_cast<std::uint32_t>(axes[2])};
}

void refuse_options(const Arguments& arguments, std::initializer_list<const char*> options,
                    const char* subject) {
  for (const char* option : options) {
    if (arguments.has(option)) throw Error(fmt::format("{} is for tracing {}", option, subject));
  }
}

std::uint32_t typed_schedule(const Arguments& arguments) {
  return arguments.number("--schedule", 0, UINT32_MAX).value_or(0);
}

void trace_a_program(const Arguments& arguments, Traced& traced) {
  refuse_options(arguments, {"--case", "--file", "--seed", "--solutions"}, "a cell");
  CompileRequest sources = program_to_compile(arguments, "CELL");
  sources.nvcc_flags.value().emplace_back("-G");
  RunLimits limits = usual_run_limits();
  HostRequest& host = limits.request;
  host.program_arguments = program_arguments(arguments);
  host.card = estimate::load_card(estimate::kUsualCard);
  host.schedule = {typed_schedule(arguments)};
  traced.title = sources.sources.front();
  const OutputDiversion diversion;
  traced.result = debug::trace_program(
      find_toolkit(), sources, host, make_backends(Devices::sim, limits.simulator), traced.request);
}

bool has_thread_to_trace(const CaseResult& result, const debug::TraceRequest& request) {
  std::uint64_t number = 0;
  return std::ranges::any_of(result.launches, [&](const LaunchRecord& launch) {
    if (!request.names(launch.kernel)) return false;
    ++number;
    return request.launch.value_or(number) == number && request.fits(launch);
  });
}

/// The case that `check` reports, if it failed and has the thread. Else the first that has it, else
/// the one with the most threads, of which the error then tells.
const CaseResult* case_to_trace(const CellResult& graded, const debug::TraceRequest& request) {
  if (graded.reported_case) {
    const CaseResult& reported = graded.cases.at(*graded.reported_case);
    if (reported.verdict != Verdict::pass && has_thread_to_trace(reported, request))
      return &reported;
  }
  const CaseResult* largest = nullptr;
  const auto threads = [](const CaseResult& each) {
    return each.launches.empty() ? 0
                                 : each.launches[0].grid.count() * each.launches[0].block.count();
  };
  for (const CaseResult& each : graded.cases) {
    if (has_thread_to_trace(each, request)) return &each;
    if (largest == nullptr || threads(each) > threads(*largest)) largest = &each;
  }
  return largest;
}

/// With no thread named, it is that of the first finding that has one.
void aim_at_finding(const CellResult& graded, debug::TraceRequest& request) {
  if (!graded.reported_case) return;
  for (const Finding& finding : graded.cases.at(*graded.reported_case).findings) {
    if (finding.severity != Severity::error || !finding.thread) continue;
    request.thread = *finding.thread;
    request.kernel = finding.kernel;
    return;
  }
}

GradeOptions options_to_trace(const Arguments& arguments, const Study& study, const Cell& cell) {
  if (arguments.has("--file") && arguments.has("--solutions"))
    throw Error("give --file or --solutions, not both");
  if (arguments.text("--file") == "") throw Error("--file needs the name of a file");
  GradeOptions options{.file = arguments.text("--file").value_or(""),
                       .backends = make_backends(Devices::sim),
                       .seed = chosen_seed(arguments),
                       .only_case = arguments.text("--case"),
                       .hidden_cases = false,
                       .output_maps = false,
                       .run_stub = true};
  if (arguments.has("--solutions")) {
    require_solution(study.course, cell);
    options.file = cell.solution;
  }
  if (options.file.empty() && !exists(cell.exercise)) {
    throw Error(fmt::format("there is no {} to trace; make it with {}", shown_path(cell.exercise),
                            study.command("reset", cell)));
  }
  return options;
}

void trace_a_cell(const Arguments& arguments, Traced& traced) {
  refuse_options(arguments, {"--"}, "a program");
  if (arguments.has(kNvccFlags))
    throw Error("-I, -D and nvcc's other flags are for tracing a program");
  const Study study(arguments);
  const Cell cell = study.chosen_cell(arguments);
  const GradeOptions options = options_to_trace(arguments, study, cell);
  const std::vector<const Case*> cases = chosen_cases(cell, options, *options.backends.checking);
  if (cases.empty()) throw Error("only a GPU can run that, and trace needs the simulator");
  const Toolkit toolkit = find_toolkit();
  traced.title = cell.id;
  traced.case_name = cases.front()->name;
  const CellResult graded = grade_cell(toolkit, cell, options);
  if (std::ranges::none_of(std::array{"--block-idx", "--thread-idx", "--kernel", "--launch"},
                           [&](const char* option) { return arguments.has(option); })) {
    aim_at_finding(graded, traced.request);
  }
  Variation variation;
  if (const CaseResult* chosen = case_to_trace(graded, traced.request)) {
    traced.case_name = chosen->name;
    variation.schedule = chosen->variation.schedule;
  }
  if (arguments.has("--schedule")) variation.schedule = typed_schedule(arguments);
  traced.result =
      debug::trace_case(toolkit, cell, options, traced.case_name, variation, traced.request);
}

bool names_a_program(const std::vector<std::string>& words) {
  return words.size() > 1 || std::ranges::any_of(words, [](const std::filesystem::path& word) {
           return word.has_parent_path() || word.extension() == ".cu" ||
                  word.extension() == ".cpp" || is_linked_program(word);
         });
}

}  // namespace

Traced trace_subject(const Arguments& arguments, debug::TraceDetail detail) {
  Traced traced{
      .request = {
          .thread = {typed_index(arguments, "--block-idx"), typed_index(arguments, "--thread-idx")},
          .kernel = arguments.text("--kernel").value_or(""),
          .launch = arguments.number("--launch", 1),
          .detail = detail,
          .instructions =
              arguments.number("--instructions", 1).value_or(kDefaultTraceInstructions)}};
  (names_a_program(arguments.list("CELL")) ? trace_a_program : trace_a_cell)(arguments, traced);
  return traced;
}

}  // namespace workbook::cli
