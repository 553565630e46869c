// grader init: starts a workbook of one's own from the course that came with the grader.
#include <fmt/core.h>

#include "classroom/handout.hpp"
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "process/process.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::cli {
namespace {

/// Solutions must not land in a checkout or in the students' handout.
void refuse_another_course(const std::filesystem::path& folder) {
  if (exists(folder) && !is_directory(folder)) throw Error(folder.string() + " is not a folder");
  const bool taken = exists(folder / "grade") || exists(folder / "cells");
  const bool ours = is_regular_file(folder / "grade") &&
                    read_file(folder / "grade").find("by `grader init`") != std::string::npos;
  if (taken && !ours) {
    throw Error(folder.string() + " holds a course that init did not make: name a new folder");
  }
}

/// Settings that the user has changed stay. Without nvcc there are no headers to point to.
void set_up_editors(const std::filesystem::path& stock, const std::filesystem::path& folder) {
  const char* script = "scripts/configure-editor";
  for (const char* name : {script, "scripts/editor-prelude.h", ".clangd", ".vscode/settings.json",
                           ".vscode/extensions.json"}) {
    if (exists(stock / name) && !exists(folder / name))
      write_file(folder / name, read_file(stock / name));
  }
  try {
    run_process({.arguments = {"bash", folder / script, find_toolkit().nvcc}});
  } catch (const Error& error) {
    show(fmt::format("note: {}\n", error.what()), stderr);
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
  if (!exists(folder / ".gitignore"))
    write_file(folder / ".gitignore", "/build/\n/.cache/\n/.workbook/\n");
  set_up_editors(*stock, absolute(folder));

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
