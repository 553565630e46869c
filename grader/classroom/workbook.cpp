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

}  // namespace

HandoutSummary write_workbook(const std::filesystem::path& folder) {
  const std::optional<std::filesystem::path> stock = stock_course_dir();
  if (!stock) throw Error("this grader was installed without a course");
  const Course course = load_course(stock);
  refuse_another_course(folder);

  const std::string launcher =
      fill_template(asset("classroom/assets/init/grade.in"),
                    {{"grader", shell_quoted(running_program().string())}});
  write_file(folder / "grade", launcher, 0755);
  HandoutSummary summary =
      write_handout(course, course.cells, folder, {.keep_solutions = true, .with_grader = false});
  copy_set_up(*stock, folder);

  return summary;
}

}  // namespace workbook::classroom
