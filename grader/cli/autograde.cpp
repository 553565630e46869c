// grader autograde: what a package's entry script runs.
#include "classroom/platforms/autograde.hpp"

#include <fmt/core.h>

#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/shared_options.hpp"
#include "process/sandbox.hpp"
#include "report/github.hpp"
#include "report/terminal/printer.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

int run_autograde(const Arguments& arguments) {
  outlive_closed_pipes();
  const classroom::Platform& platform =
      classroom::find_platform(arguments.text("PLATFORM").value());
  const bool holds_hidden = arguments.has("--hold-hidden");
  if (holds_hidden) insist_on_holding(platform);
  const std::filesystem::path submission = chosen_path(arguments, "SUBMISSION").value();
  const std::filesystem::path results = absolute(chosen_path(arguments, "--results").value());
  classroom::MarkingSettings settings = marking_settings(arguments);
  // In the student's own repository there is no secret to keep, so any runner will do.
  const bool optional =
      platform.students_can_read && available_sandbox().kind != SandboxKind::landlock;
  settings.sandboxed = !optional && insist_on_sandbox(arguments, settings.course, {});

  const TemporaryFolder scratch;
  const classroom::Graded graded =
      autograde(settings, platform, submission, results, scratch.path(), holds_hidden);
  show(TerminalPrinter{style_of(stdout), graded.source_root}.report(
      graded.public_report.value_or(graded.report)));
  report::tell_github(graded.report, graded.source_root);
  if (platform.notes != nullptr) {
    write_file(results.parent_path() / platform.notes,
               report::markdown_summary(graded.report, graded.source_root));
  }
  for (const classroom::CellMark& mark : graded.marks.cells) {
    if (mark.failure.empty()) continue;
    show(fmt::format("{} was not graded: {}\n", mark.cell.id, terminal_safe(mark.failure)), stderr);
  }
  return platform.fails_with_submission ? exit_code(graded.report) : kExitPassed;
}

}  // namespace

Command autograde_command() {
  using Count = Option::Count;
  return {.name = "autograde",
          .audience = Command::Audience::instructors,
          .summary = "Grade one submission for a platform, as its package does",
          .options = {{"PLATFORM", Count::one, "", "As for `package`", true},
                      {"SUBMISSION", Count::one, "", "One student's folder or archive", true},
                      {"--results", Count::one, "FILE", "Where the platform reads them", true},
                      assignment_option(),
                      cells_option(),
                      seed_option(),
                      seed_file_option(),
                      hold_hidden_option(),
                      no_sandbox_option(),
                      course_option()},
          .examples = {"grader autograde gradescope . --results results.json --cells a,b"},
          .run = run_autograde};
}

}  // namespace workbook::cli
