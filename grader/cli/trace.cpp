// grader trace: the lines that one thread runs, and its variables after each.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/trace_subject.hpp"
#include "cli/trace_viewer.hpp"
#include "course/suggestion.hpp"
#include "page/page.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/printer.hpp"
#include "report/terminal/trace_text.hpp"
#include "report/trace_json.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::cli {
namespace {

using Ending = debug::ThreadTrace::Ending;

constexpr std::uint64_t kDefaultTraceSteps = 10'000, kMostTraceSteps = 1'000'000;

/// Numbered as --launch counts them, with repeats as one.
std::string launches_text(const Traced& traced) {
  constexpr std::size_t kMostLaunchRows = 12;
  std::vector<std::string> launches, rows;
  for (const LaunchRecord& launch : traced.result.launches) {
    if (traced.request.names(launch.kernel))
      launches.push_back(launch_text(launch.kernel, launch.grid, launch.block));
  }
  for (std::size_t first = 0, end = 0; first < launches.size(); first = end) {
    while (end < launches.size() && launches[end] == launches[first]) ++end;
    if (rows.size() == kMostLaunchRows) return join(rows, "\n") + "\n  and more";
    rows.push_back(fmt::format("  {}{}: {}", first + 1,
                               end - first > 1 ? fmt::format(" to {}", end) : "", launches[first]));
  }
  if (traced.result.launch_count > traced.result.launches.size()) rows.emplace_back("  and more");
  return join(rows, "\n");
}

std::string why_nothing_is_traced(Traced traced) {
  const debug::TraceRequest& request = traced.request;
  const std::string subject =
      traced.case_name.empty() ? "the program" : fmt::format("case \"{}\"", traced.case_name);
  const auto error = std::ranges::find(traced.result.findings, Severity::error, &Finding::severity);
  const std::string cause =
      error == traced.result.findings.end() ? "" : "\nIts first error: " + error->message;
  if (traced.result.launches.empty())
    return subject + " launches no kernel, so it has no threads" + cause;
  const std::string launches = launches_text(traced);
  if (launches.empty()) {
    const std::string kernel = std::exchange(traced.request.kernel, "");
    return fmt::format("{} launches no kernel called {}. Its launches:\n{}{}", subject, kernel,
                       launches_text(traced), cause);
  }
  if (!request.launch && std::ranges::any_of(traced.result.launches, [&](const LaunchRecord& each) {
        return request.names(each.kernel) && request.fits(each);
      })) {
    return fmt::format("no kernel with that thread runs code of yours. The launches of {}:\n{}{}",
                       subject, launches, cause);
  }
  const auto position = [](Dim3 at) { return format_position(at, {1, at.y + 1, at.z + 1}); };
  return fmt::format(
      "there is no block {}, thread {} in {} of {}; indices start at 0. Its launches:\n{}{}",
      position(request.thread.block), position(request.thread.thread),
      request.launch ? fmt::format("a launch {}", *request.launch) : "any launch", subject,
      launches, cause);
}

std::string ending_text(const debug::ThreadTrace& trace, const debug::TraceResult& result) {
  if (trace.ending == Ending::step_limit) {
    return fmt::format(
        "The thread goes on: only its first {} are traced. --steps raises that limit.",
        counted(trace.steps.size(), "step"));
  }
  if (trace.ending == Ending::returned) return "";
  return has_error(result.findings)
             ? "The launch ended before this thread did."
             : "The launch was stopped before this thread ended. If it does end, raise the limit "
               "with --instructions.";
}

std::string remarks_on_trace(const Traced& traced, const debug::ThreadTrace& trace,
                             const Style& style) {
  const debug::TraceResult& result = traced.result;
  std::string text = paragraph(ending_text(trace, result), style, 0, Colour::warning);
  std::vector<Finding> errors = result.findings;
  std::erase_if(errors, [](const Finding& finding) { return finding.severity != Severity::error; });
  if (!errors.empty()) text += "In this launch:\n" + TerminalPrinter{style}.findings(errors);
  if (result.ran_alone)
    text += paragraph("The launch is large, so only this block of it was run.", style, 0,
                      Colour::faint);
  if (result.launch_count > 1) {
    text += paragraph(fmt::format(
                          "This is launch {} of {}{}. --launch N and --kernel NAME choose another:",
                          trace.launch, result.launch_count, result.ended_early ? " or more" : ""),
                      style, 0, Colour::faint) +
            displayable(launches_text({.result = {.launches = result.launches,
                                                  .launch_count = result.launch_count}}),
                        style) +
            "\n";
  } else if (result.ended_early && traced.case_name.empty()) {
    text += paragraph("The program was ended after this launch.", style, 0, Colour::faint);
  }
  return text.empty() ? text : "\n" + text;
}

void require_variable(const debug::ThreadTrace& trace, const std::string& name) {
  std::set<std::string> names;
  for (const debug::TraceStep& step : trace.steps) {
    for (const auto& variable : step.variables) names.insert(variable->value.name);
  }
  if (names.contains(name)) return;
  throw Error(fmt::format("this thread has no variable \"{}\" with a value{}", name,
                          suggestion(name, {names.begin(), names.end()})));
}

/// For a source that does not compile, or needs what the simulator lacks.
int report_untraceable(const Arguments& arguments, const Traced& traced) {
  const debug::TraceResult& result = traced.result;
  const TerminalPrinter printer{style_of(stderr)};
  const bool own_fault = has_error(result.findings, FindingKind::compile);
  show(own_fault && !result.diagnostics.empty() ? printer.diagnostics(result.diagnostics)
                                                : printer.findings(result.findings),
       stderr);
  if (arguments.has("--json"))
    write_report(arguments, "--json", report::trace_json(result, traced.case_name, ""));
  return own_fault ? kExitFailed : kExitUnsupported;
}

int run_trace(const Arguments& arguments) {
  const bool to_reports = report_takes_standard_output(arguments);
  const bool interactive = !arguments.has("--list") && !arguments.has("--json") &&
                           !arguments.has("--html") && can_view_trace();
  const std::string lanes_of = arguments.text("--lanes").value_or("");
  const Traced traced = trace_subject(
      arguments,
      {.most_steps = arguments.number("--steps", 1, kMostTraceSteps).value_or(kDefaultTraceSteps),
       .lanes = interactive || arguments.has("--lanes"),
       .shared_memory = arguments.has("--html")});
  const debug::TraceResult& result = traced.result;
  const bool has_steps = result.trace && !result.trace->steps.empty();
  if (!result.compiled || (!has_steps && has_error(result.findings, FindingKind::unsupported)))
    return report_untraceable(arguments, traced);
  if (!result.trace) throw Error(why_nothing_is_traced(traced));
  const debug::ThreadTrace& trace = *result.trace;
  if (arguments.has("--lanes")) require_variable(trace, lanes_of);

  std::FILE* stream = to_reports ? stderr : stdout;
  const Style style = style_of(stream);
  const TracePrinter printer(trace, result.sources, style);
  const std::string heading =
      (traced.case_name.empty()
           ? ""
           : paragraph(fmt::format("{}, case \"{}\"", traced.title, traced.case_name), style)) +
      paragraph(printer.heading(), style, 0, Colour::accent);
  const std::string remarks = remarks_on_trace(traced, trace, style);
  if (arguments.has("--json"))
    write_report(arguments, "--json", report::trace_json(result, traced.case_name, lanes_of));
  if (arguments.has("--html")) {
    page::Page shown{.title = traced.title,
                     .plain_text = TracePrinter(trace, result.sources, {}).listing("")};
    shown.sections.push_back({.result = {.id = traced.title},
                              .sources = result.sources,
                              .steps = {trace},
                              .has_only_steps = true});
    write_report(arguments, "--html", page::to_html(shown));
  }
  if (interactive && has_steps) {
    if (const int signal = view_trace(trace, result.sources, lanes_of, ending_text(trace, result)))
      return 128 + signal;
  }
  const bool lists = arguments.has("--list") ||
                     (!interactive && !arguments.has("--json") && !arguments.has("--html"));
  show(heading + (lists ? printer.listing(lanes_of) : "") + remarks, stream);
  return kExitPassed;
}

}  // namespace

Command trace_command() {
  using Count = Option::Count;
  return {
      .name = "trace",
      .summary = "Follow one thread: its lines, and its variables after each",
      .options =
          {{"CELL", Count::many, "FILE", "A cell, or a program's files and nvcc flags, as for run"},
           {"--block-idx", Count::one, "POSITION", "The thread's block: 3 or 3,1 (default: 0)"},
           {"--thread-idx", Count::one, "POSITION", "The thread in its block (default: 0)"},
           {"--kernel", Count::one, "NAME", "Only a launch of this kernel"},
           {"--launch", Count::one, "N", "The Nth launch (default: the first with the thread)"},
           {"--lanes", Count::one, "NAME", "Show this variable across the thread's warp"},
           {"--list", Count::flag, "", "Print all steps, also in a terminal"},
           {"--steps", Count::one, "N", "The most steps to record (default 10000)"},
           {"--instructions", Count::one, "N",
            "The most warp instructions in one launch (default 200000000)"},
           {"--schedule", Count::one, "N", "Run blocks, warps and lanes in another order"},
           json_option(),
           html_option(),
           {"--case", Count::one, "NAME", "A cell's case (default: the one that check reports)"},
           {"--file", Count::one, "FILE", "Trace this file as the cell"},
           {"--solutions", Count::flag, "", "Trace the cell's model answer"},
           seed_option(),
           course_option(),
           {"-I", Count::many, "DIR", "For a program: also look for headers here"},
           {"-D", Count::many, "NAME[=VALUE]", "For a program: define a macro"},
           {"--", Count::many, "ARGS", "The program's own arguments"}},
      .examples = {"grader trace b", "grader trace b --case ragged --block-idx 3 --thread-idx 232",
                   "grader trace reduce.cu --thread-idx 5 --lanes sum",
                   "grader trace blur.cu --kernel blur --block-idx 1,2 --html steps.html"},
      .run = run_trace,
      .takes_nvcc_flags = true};
}

}  // namespace workbook::cli
