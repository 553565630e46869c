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

std::filesystem::path unused_backup_path(const Progress& progress, const CellRef& cell) {
  for (int number = 1;; ++number) {
    auto path = progress.folder() / "backups" / fmt::format("{}.{}.cu", cell.id, number);
    if (!exists(path)) return path;
  }
}

int run_reset(const Arguments& arguments) {
  Study study(arguments);
  const Cell cell = study.chosen_cell(arguments);
  const std::string stub = read_file(cell.stub);
  const std::string name = terminal_safe_line(shown_path(cell.exercise));
  if (exists(cell.exercise)) {
    const std::string work = read_file(cell.exercise);
    if (work == stub) {
      show(fmt::format("{} is already a fresh stub.\n", name));
    } else {
      const std::filesystem::path backup = unused_backup_path(study.progress, cell);
      write_file(backup, work);
      write_file(canonical(cell.exercise), stub);
      show(fmt::format("{} is a fresh stub again.\nYour work is kept in {}\n", name,
                       terminal_safe_line(shown_path(backup))));
    }
  } else {
    write_file(cell.exercise, stub);
    show(fmt::format("Made {}, a fresh stub.\n", name));
  }
  study.progress.update(cell.id, [](CellProgress& record) { record = {}; });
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
