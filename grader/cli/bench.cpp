// grader bench: times a passing answer on the GPU.
#include "timing/bench.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study.hpp"
#include "report/bench_report.hpp"
#include "report/json.hpp"
#include "text/strings.hpp"

namespace workbook::cli {
namespace {

[[noreturn]] void refuse_untimed_cell(const Course& course, const Cell& cell) {
  std::vector<std::string> timed;
  for (const CellRef& other : course.cells) {
    if (load_cell(other).bench) timed.push_back(other.id);
  }
  throw Error(fmt::format("{} has no `bench` in its spec, so there is nothing to time{}", cell.id,
                          timed.empty() ? "" : ". These cells have one: " + join(timed, ", ")));
}

GradeOptions file_to_bench(const Arguments& arguments, const Course& course, const Cell& cell) {
  GradeOptions options{.file = arguments.text("--file").value_or(""),
                       .devices = Devices::both,
                       .seed = chosen_seed(arguments)};
  if (arguments.has("--solutions")) {
    if (arguments.has("--file")) throw Error("give --file or --solutions, not both");
    require_solution(course, cell);
    options.file = cell.solution;
  }
  return options;
}

int run_bench(const Arguments& arguments) {
  const Course course = open_course(arguments);
  const Cell cell = load_cell(find_cell(course, arguments.text("CELL").value()));
  if (!cell.bench) refuse_untimed_cell(course, cell);
  const GradeOptions options = file_to_bench(arguments, course, cell);
  const Toolkit toolkit = find_toolkit();
  if (const auto problem = options.gpu->problem(toolkit.version)) {
    throw Error("nothing can be timed here: " + *problem);
  }
  std::FILE* stream = report_takes_standard_output(arguments) ? stderr : stdout;
  const TerminalPrinter printer{style_of(stream)};

  Report check{options.seed, {grade_cell(toolkit, cell, options)}};
  conceal_hidden(check);
  if (check.cells.front().verdict != Verdict::pass) {
    show(printer.cell(check.cells.front()) + "\nOnly an answer that passes is timed.\n", stream);
    if (arguments.has("--json")) write_report(arguments, "--json", report::to_json(check));
    return exit_code(check);
  }
  show(printer.headline(check.cells.front()) + "\n", stream);

  const timing::BenchResult result = timing::bench_cell(options.gpu->gpu(), toolkit, cell, options);
  show(report::bench_text(result, printer), stream);
  if (arguments.has("--json")) write_report(arguments, "--json", report::to_json(result));
  return result.failed() ? kExitFailed : kExitPassed;
}

}  // namespace

Command bench_command() {
  using Count = Option::Count;
  return {.name = "bench",
          .summary = "Time a passing answer on the GPU",
          .options = {{"CELL", Count::one, "", "An id, or the start of one", true},
                      {"--file", Count::one, "FILE", "Time this file instead of the exercise"},
                      {"--solutions", Count::flag, "", "Time the model answer alone"},
                      seed_option(),
                      json_option(),
                      course_option()},
          .examples = {"grader bench float4-add", "grader bench register --solutions --json -"},
          .run = run_bench};
}

}  // namespace workbook::cli
