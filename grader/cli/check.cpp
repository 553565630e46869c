// grader check: grades cells.
#include <fmt/core.h>

#include "cli/check_replay.hpp"
#include "cli/check_session.hpp"
#include "cli/command.hpp"
#include "cli/marking_options.hpp"
#include "cli/shared_options.hpp"
#include "page/page.hpp"
#include "report/github.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

void refuse_bad_check_usage(const Arguments& arguments, std::size_t cells) {
  if (arguments.has("--file") && arguments.has("--solutions")) {
    throw Error("give --file or --solutions, not both");
  }
  if (arguments.text("--file") == "") throw Error("--file needs the name of a file");
  for (const char* option : {"--file", "--case"}) {
    if (arguments.has(option) && cells != 1) {
      throw Error(fmt::format("{0} is for one cell: name it, as in `check CELL {0} ...`", option));
    }
  }
  for (const std::string option : {"--seed-file", "--no-sandbox"}) {
    if (arguments.has(option)) throw Error(option + " is for --replay");
  }
  if (arguments.has("--card") && !wants_profile(arguments)) throw Error("--card is for --profile");
  if (cells == 0) throw Error("this course has no cells to check");
}

CheckPlan plan_check(const Arguments& arguments) {
  CheckPlan plan{.options = {.file = arguments.text("--file").value_or(""),
                             .backends = chosen_backends(arguments),
                             .seed = chosen_seed(arguments),
                             .only_case = arguments.text("--case")},
                 .solutions = arguments.has("--solutions"),
                 .stream = report_takes_standard_output(arguments) ? stderr : stdout,
                 .shows_assembly = arguments.has("--assembly")};
  if (wants_profile(arguments)) plan.profile_for = chosen_card(arguments);
  if (plan.solutions) plan.repeat_words.emplace_back("--solutions");
  for (const char* option : {"--file", "--device"}) {
    if (const auto value = arguments.text(option)) {
      plan.repeat_words.insert(plan.repeat_words.end(), {option, *value});
    }
  }
  return plan;
}

std::string page_of_check(const CheckSession& session, const std::vector<Cell>& cells) {
  const Report& report = session.report();
  page::Page shown = page::page_for(cells.size() == 1 ? cells[0].id : "Your cells", report);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    shown.sections.push_back(page::checked_section(
        session.toolkit(), cells[i], session.options_for(cells[i]), report.cells.at(i)));
  }
  return page::to_html(shown);
}

/// Each format that `check` can write has a line here, and an option below.
void write_check_reports(const Arguments& arguments, const CheckSession& session,
                         const std::vector<Cell>& cells) {
  if (arguments.has("--json")) write_report(arguments, "--json", report::to_json(session.report()));
  if (arguments.has("--junit"))
    write_report(arguments, "--junit", report::to_junit(session.report()));
  if (arguments.has("--html")) write_report(arguments, "--html", page_of_check(session, cells));
  report::tell_github(session.report());
}

int run_check(const Arguments& arguments) {
  if (arguments.has("--replay")) return run_replay(arguments);
  Study study(arguments);
  const std::vector<CellRef> chosen =
      select_cells(study.course, arguments.list("CELL"), arguments.text("--assignment"));
  refuse_bad_check_usage(arguments, chosen.size());
  const CheckPlan plan = plan_check(arguments);
  std::vector<Cell> cells;
  for (const CellRef& cell : chosen) {
    if (plan.solutions) require_solution(study.course, cell);
    cells.push_back(load_cell(cell));
  }

  CheckSession session(study, plan);
  session.check(cells);
  write_check_reports(arguments, session, cells);
  if (cells.size() > 1) {
    session.print_totals();
  } else if (!arguments.has("--brief")) {
    session.print_guidance(cells.front());
  }
  return exit_code(session.report());
}

}  // namespace

Command check_command() {
  using Count = Option::Count;
  return {
      .name = "check",
      .summary = "Grade cells, and say what is wrong",
      .options = {{"CELL", Count::many, "", "Ids, or the starts of them (default: all cells)"},
                  {"--file", Count::one, "FILE", "Grade this file as the one cell named"},
                  {"--solutions", Count::flag, "", "Grade the model answers"},
                  case_option(),
                  seed_option(),
                  device_option(),
                  {"--profile", Count::flag, "", "Estimate its time, beside the model answer's"},
                  assembly_option(),
                  card_option(),
                  {"--brief", Count::flag, "", "Leave out what to do next"},
                  json_option(),
                  html_option(),
                  junit_option(),
                  {"--replay", Count::one, "FILE", "Repeat a result of `mark` or of --json"},
                  seed_file_option(),
                  no_sandbox_option(),
                  assignment_option(),
                  course_option()},
      .examples = {"grader check b", "grader check b --case ragged --seed 7",
                   "grader check b --file attempt.cu", "grader check --device both",
                   "grader check tiled --profile", "grader check b --html page.html",
                   "grader check --json report.json"},
      .run = run_check};
}

}  // namespace workbook::cli
