// grader init: starts a workbook of one's own from the course that came with the grader.
#include <fmt/core.h>

#include "classroom/workbook.hpp"
#include "cli/command.hpp"
#include "cli/edits_text.hpp"
#include "cli/invocation.hpp"
#include "storage/error.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"

namespace workbook::cli {
namespace {

int run_init(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.text("DIR").value();
  if (folder.empty()) throw Error("init needs the name of a folder");
  const classroom::HandoutSummary summary = classroom::write_workbook(folder);
  show(fmt::format("The workbook in {} has {} cells, {} of them new.\n", folder.string(),
                   summary.cells, summary.new_cells.size()));
  if (!summary.changed_cells.empty()) {
    show(fmt::format("Brought up to date, with your work kept: {}\n",
                     join(summary.changed_cells, ", ")));
  }
  if (!summary.changed_stubs.empty()) {
    show(fmt::format("`reset` gives the new stub of: {}\n", join(summary.changed_stubs, ", ")));
  }
  show(edits_text(summary.files, style_of(stdout)));
  show(fmt::format("Next: cd {} && ./grade\n", shell_quoted(folder.string())));
  return kExitPassed;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Start a workbook of your own in a folder",
      .options = {{"DIR", Option::Count::one, "", "A new folder, or a workbook to update", true}},
      .examples = {"grader init my-workbook"},
      .run = run_init};
}

}  // namespace workbook::cli
