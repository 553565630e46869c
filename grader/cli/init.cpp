// grader init: starts a workbook of one's own from the course that came with the grader.
#include <fmt/core.h>

#include "classroom/handout.hpp"
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook::cli {
namespace {

/// Solutions must not land in a checkout or in the students' handout.
void refuse_another_course(const std::filesystem::path& folder) {
  if (exists(folder) && !is_directory(folder)) throw Error(folder.string() + " is not a folder");
  const bool taken =
      exists(folder / "grade") || exists(folder / "cells") || exists(folder / "scripts");
  const bool ours = is_regular_file(folder / "grade") &&
                    read_file(folder / "grade").find("by `grader init`") != std::string::npos;
  if (taken && !ours) {
    throw Error(folder.string() +
                " holds a course or scripts that init did not make: name a new folder");
  }
}

/// The scripts are ours to replace; settings that the user may have changed stay.
void copy_set_up(const std::filesystem::path& stock, const std::filesystem::path& folder) {
  for (const auto& script : std::filesystem::directory_iterator(stock / "scripts")) {
    const std::filesystem::path name = script.path().filename();
    if (name == "build" || !script.is_regular_file()) continue;
    write_file(folder / "scripts" / name, read_file(script), name.has_extension() ? 0644 : 0755);
  }
  for (const char* name : {".clangd", ".vscode/settings.json", ".vscode/extensions.json"}) {
    if (exists(stock / name) && !exists(folder / name))
      write_file(folder / name, read_file(stock / name));
  }
  if (!exists(folder / ".gitignore")) {
    write_file(folder / ".gitignore", asset("classroom/assets/handout/gitignore"));
  }
}

int run_init(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.text("DIR").value();
  if (folder.empty()) throw Error("init needs the name of a folder");
  const std::optional<std::filesystem::path> stock = stock_course_dir();
  if (!stock) throw Error("this grader was installed without a course");
  const Course course = load_course(stock);
  refuse_another_course(folder);

  const std::string launcher = fill_template(
      asset("cli/assets/init/grade.in"), {{"grader", shell_quoted(running_program().string())}});
  write_file(folder / "grade", launcher, 0755);
  const classroom::HandoutSummary summary = classroom::write_handout(
      course, course.cells, folder, {.keep_solutions = true, .with_grader = false});
  copy_set_up(*stock, folder);

  show(fmt::format("The workbook in {} has {} cells, {} of them new.\n", folder.string(),
                   summary.cells, summary.new_cells.size()));
  if (!summary.changed_cells.empty()) {
    show(fmt::format("Brought up to date, with your exercises kept: {}\n",
                     join(summary.changed_cells, ", ")));
  }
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
