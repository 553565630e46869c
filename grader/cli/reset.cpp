// grader reset: a fresh stub, with a backup of what was there.
#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

int run_reset(const Arguments& arguments) {
  Study study(arguments);
  const Cell cell = study.chosen_cell(arguments);
  const std::string name = terminal_safe_line(shown_path(cell.exercise));
  const Restart done = study.restart(cell);
  if (!done.existed) {
    show(fmt::format("Made {}, a fresh stub.\n", name));
  } else if (done.backup.empty()) {
    show(fmt::format("{} is already a fresh stub.\n", name));
  } else {
    show(fmt::format("{} is a fresh stub again.\nYour work is kept in {}\n", name,
                     terminal_safe_line(shown_path(done.backup))));
  }
  return kExitPassed;
}

}  // namespace

Command reset_command() {
  return {.name = "reset",
          .summary = "Start a cell again from its stub; keeps a backup",
          .options = {{.name = "CELL", .help = "Its id, or the start of it", .required = true},
                      course_option()},
          .examples = {"grader reset b"},
          .run = run_reset};
}

}  // namespace workbook::cli
