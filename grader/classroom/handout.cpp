#include "classroom/handout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "classroom/bundles/course_copy.hpp"
#include "classroom/bundles/grader_copy.hpp"
#include "classroom/bundles/ledger.hpp"
#include "course/answer_files.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/markup.hpp"
#include "text/template.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHandoutLedger = ".handout";

bool any_in_folder(const std::vector<std::string>& paths, const std::string& folder) {
  return std::any_of(paths.begin(), paths.end(),
                     [&](const std::string& path) { return path.starts_with(folder); });
}

void add_grader(const Course& course, bool with_build, Bundle& bundle) {
  const std::optional<Bundle> source = with_build ? std::nullopt : copy_of_grader_source();
  if (source) {
    bundle.nest("", *source);
    for (const char* name : {"grade", ".devcontainer"})
      bundle.copy(name, stock_course_dir().value() / name);
  } else {
    bundle.nest(".grader", portable_grader(Carried::build, course.cuda_version));
    bundle.add("grade", std::string(asset("classroom/assets/handout/grade")), 0755);
  }
  for (const char* name : {".clangd", ".vscode", "docs/students.md"})
    bundle.copy(name, stock_course_dir().value() / name);
  bundle.give(".gitignore", std::string(asset("classroom/assets/handout/gitignore")));
  bundle.give("README.md", fill_template(asset("classroom/assets/handout/README.md"),
                                         {{"title", markdown_escaped(course.title)}}));
}

void add_answers(const Cell& cell, Bundle& bundle) {
  const CellRef to = cell_at("", cell.id);
  bundle.copy(to.solution, cell.solution);
  bundle.copy(answer_folder(to.solution), answer_folder(cell.solution));
  bundle.copy(to.mistakes, cell.mistakes);
  bundle.copy(to.variants, cell.variants);
  bundle.copy(to.survivors, cell.survivors);
}

/// From the stub, and not from the course's own exercise, which the instructor may have solved.
/// Returns whether the one in `folder` is untouched, and so follows its stub.
bool add_exercise(const Cell& cell, const fs::path& folder, Bundle& bundle) {
  const CellRef to = cell_at("", cell.id);
  const auto files_of = [&](const fs::path& first) {
    std::vector<std::string> files = {first};
    for (const std::string& name : cell.files) files.push_back(answer_folder(first) / name);
    return files;
  };
  const auto fresh = files_of(cell.stub), stubs = files_of(to.stub), own = files_of(to.exercise);
  const bool untouched =
      std::ranges::equal(own, stubs, [&](const std::string& file, const std::string& stub) {
        return !exists(folder / file) ||
               (is_regular_file(folder / file) && is_regular_file(folder / stub) &&
                read_text(folder / file) == read_text(folder / stub));
      });
  for (std::size_t i = 0; i < own.size(); ++i)
    bundle.give(own[i], read_file(fresh[i]), untouched ? stubs[i] : "");
  return untouched;
}

}  // namespace

bool was_given_solutions(const fs::path& folder) {
  return lists_any(read_ledger(folder / kHandoutLedger), "solutions/");
}

HandoutSummary write_handout(const Course& course, const std::vector<CellRef>& cells,
                             const fs::path& folder, const HandoutOptions& options) {
  if (exists(folder) && !is_directory(folder)) throw Error(folder.string() + " is not a folder");
  if (exists(folder / "cells") && !exists(folder / kHandoutLedger)) {
    throw Error(
        fmt::format("{} holds a course that is no handout: name a new folder", folder.string()));
  }
  if (!options.keep_solutions && was_given_solutions(folder))
    throw Error(folder.string() + " is a workbook with solutions: name a new folder");
  const Ledger earlier = read_ledger(folder / kHandoutLedger);
  std::vector<Cell> handed;
  for (const CellRef& ref : course.cells) {
    const bool asked = std::any_of(cells.begin(), cells.end(),
                                   [&](const CellRef& cell) { return cell.id == ref.id; });
    if (asked || lists_any(earlier, "cells/" + ref.id + "/")) handed.push_back(load_cell(ref));
  }
  if (handed.empty()) throw Error("this course has no cells to hand out");

  Bundle bundle = copy_of_cells(course, handed, HiddenCases::left_out);
  if (options.with_grader)
    add_grader(course, options.with_build.value_or(lists_any(earlier, ".grader/")), bundle);
  bundle.nest("", options.more);
  std::set<std::string> edited;
  for (const Cell& cell : handed) {
    if (!add_exercise(cell, folder, bundle)) edited.insert(cell.id);
    if (options.keep_solutions) add_answers(cell, bundle);
  }
  const BundleChanges changes = bundle.write_to(folder, kHandoutLedger);

  HandoutSummary summary{.cells = handed.size(), .files = changes};
  for (const Cell& cell : handed) {
    const std::string home = "cells/" + cell.id + "/";
    if (!lists_any(earlier, home)) {
      summary.new_cells.push_back(cell.id);
    } else if (any_in_folder(changes.replaced, home) || any_in_folder(changes.added, home) ||
               any_in_folder(changes.removed, home)) {
      summary.changed_cells.push_back(cell.id);
    }
    if (edited.contains(cell.id) && any_in_folder(changes.replaced, home + "stub"))
      summary.changed_stubs.push_back(cell.id);
  }
  return summary;
}

}  // namespace workbook::classroom
