#include "cli/check_replay.hpp"

#include <utility>

#include "classroom/gradebook/pages.hpp"
#include "classroom/marking/replay.hpp"
#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/remembered.hpp"
#include "cli/shared_options.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/printer.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::cli {
namespace {

/// For the instructor: the printer would tell nothing of a hidden case.
Report with_hidden_cases_shown(Report report) {
  for (CellResult& cell : report.cells) {
    for (CaseResult& one : cell.cases) {
      if (!std::exchange(one.hidden, false)) continue;
      one.name += " (hidden)";
      cell.has_hidden_cases = false;
    }
  }
  return report;
}

std::string replay_verdict(const classroom::Replay& replayed, const Style& style) {
  std::string text = "\n";
  for (const std::string& circumstance : replayed.circumstances) {
    text += paragraph("note: " + circumstance, style, 0, Colour::warning);
  }
  if (replayed.differences.empty()) {
    return text +
           paragraph("Repeated: the same verdicts, findings and points.", style, 0, Colour::good);
  }
  text += paragraph("Not repeated: the result differs.", style, 0, Colour::bad);
  for (const std::string& difference : replayed.differences)
    text += paragraph(difference, style, 2);
  return text;
}

}  // namespace

int run_replay(const Arguments& arguments) {
  for (const std::string option : {"--solutions", "--seed", "--case", "--device", "--assignment",
                                   "--profile", "--assembly", "--card"}) {
    if (arguments.has(option))
      throw Error("--replay repeats what was done, so it takes no " + option);
  }
  classroom::ReplayRequest request{.result = chosen_path(arguments, "--replay").value(),
                                   .cells = arguments.list("CELL"),
                                   .source = chosen_path(arguments, "--file"),
                                   .seed_file = chosen_path(arguments, "--seed-file")};
  const auto marking = classroom::marking_around(request.result);
  const Course course = marking ? marked_course(arguments, classroom::ResultsFolder(*marking))
                                : open_course(arguments);
  request.sandboxed = insist_on_sandbox(arguments, course, {marking.value_or(request.result)});
  std::FILE* stream = report_takes_standard_output(arguments) ? stderr : stdout;

  const TemporaryFolder sources;
  const classroom::Replay replayed = replay(course, find_toolkit(), request, sources.path());
  const TerminalPrinter printer{style_of(stream), sources.path()};
  show(printer.report(with_hidden_cases_shown(replayed.report)) +
           replay_verdict(replayed, printer.style),
       stream);
  Report for_student = replayed.report;
  conceal_hidden(for_student);
  if (arguments.has("--json")) write_report(arguments, "--json", report::to_json(for_student));
  if (arguments.has("--junit")) write_report(arguments, "--junit", report::to_junit(for_student));
  if (arguments.has("--html")) {
    write_report(arguments, "--html",
                 classroom::report_page(course.title, for_student, sources.path()));
  }
  return replayed.differences.empty() ? exit_code(replayed.report) : kExitError;
}

}  // namespace workbook::cli
