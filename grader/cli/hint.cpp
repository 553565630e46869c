// grader hint: a cell's hints, one more each time.
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study_text.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

int run_hint(const Arguments& arguments) {
  Study study(arguments);
  const Cell cell = study.chosen_cell(arguments);
  const Style style = style_of(stdout);
  study.progress.spend_hint(cell);
  show(hints_text(study, cell, style));
  if (study.progress.of(cell.id).hints_shown < cell.hints.size()) {
    show("\n" + suggestions_text({{"One more", study.command("hint", cell)}}, style));
  } else if (exists(cell.solution)) {
    show("\n" + suggestions_text(
                    {{"No hints are left. The answer", study.command("solution", cell)}}, style));
  }
  return kExitPassed;
}

}  // namespace

Command hint_command() {
  return {.name = "hint",
          .summary = "Get one more hint",
          .options = {cell_option(), course_option()},
          .examples = {"grader hint", "grader hint b"},
          .run = run_hint};
}

}  // namespace workbook::cli
