#include "classroom/workbook.hpp"

#include <optional>
#include <string>

#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/shell.hpp"
#include "text/template.hpp"

namespace workbook::classroom {
namespace {

/// Solutions must not land in a checkout or in the students' handout.
void refuse_another_course(const std::filesystem::path& folder) {
  if (exists(folder) && !is_directory(folder)) throw Error(folder.string() + " is not a folder");
  const bool taken =
      exists(folder / "grade") || exists(folder / "cells") || exists(folder / "scripts");
  const bool ours = was_given_solutions(folder) ||
                    (is_regular_file(folder / "grade") &&
                     read_file(folder / "grade").find("by `grader init`") != std::string::npos);
  if (taken && !ours) {
    throw Error(folder.string() +
                " holds a course or scripts that init did not make: name a new folder");
  }
}

/// The scripts are ours to bring up to date; the settings are the user's.
Bundle set_up_files(const std::filesystem::path& stock) {
  Bundle bundle;
  bundle.claim("grade",
               fill_template(asset("classroom/assets/init/grade.in"),
                             {{"grader", shell_quoted(running_program().string())}}),
               0755);
  for (const auto& script : std::filesystem::directory_iterator(stock / "scripts")) {
    const std::filesystem::path name = script.path().filename();
    if (name == "build" || !script.is_regular_file()) continue;
    bundle.claim("scripts" / name, read_file(script), name.has_extension() ? 0644 : 0755);
  }
  for (const char* name : {".clangd", ".vscode/settings.json", ".vscode/extensions.json"}) {
    if (exists(stock / name)) bundle.give(name, read_file(stock / name));
  }
  bundle.give(".gitignore", std::string(asset("classroom/assets/handout/gitignore")));
  return bundle;
}

}  // namespace

HandoutSummary write_workbook(const std::filesystem::path& folder) {
  const std::optional<std::filesystem::path> stock = stock_course_dir();
  if (!stock) throw Error("this grader was installed without a course");
  const Course course = load_course(stock);
  refuse_another_course(folder);
  return write_handout(
      course, course.cells, folder,
      {.keep_solutions = true, .with_grader = false, .more = set_up_files(*stock)});
}

}  // namespace workbook::classroom
