// grader notebook: a track, or any cells, as a Jupyter notebook.
#include "teaching/notebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

NotebookPlan notebook_of_chosen_cells(const Arguments& arguments, const Study& study) {
  if (arguments.has("TRACK") + arguments.has("--cell") + arguments.has("--short") > 1)
    throw Error("give only one of a track, --cell and --short");
  const std::optional<std::string> assignment = arguments.text("--assignment");
  std::string title = assignment.value_or(study.course.title);
  std::vector<CellRef> chosen = select_cells(study.course, arguments.list("--cell"), assignment);
  if (const auto track = arguments.text("TRACK")) {
    title = find_track(study.course, *track);
    std::erase_if(chosen, [&](const CellRef& cell) { return cell.track != title; });
  } else if (arguments.has("--short")) {
    require_short_path(study);
    title = "The short path";
    chosen = study.short_path();
  }
  if (chosen.empty()) throw Error("that leaves no cells to put in a notebook");
  NotebookPlan plan{.title = title};
  for (const CellRef& cell : chosen) plan.cells.push_back(load_cell(cell));
  return plan;
}

/// "First kernels" goes in first-kernels.ipynb.
std::string notebook_name(std::string title) {
  const auto is_punctuation = [](unsigned char byte) { return std::ispunct(byte) != 0; };
  std::ranges::replace_if(title, is_punctuation, ' ');
  const std::string stem = join(split_words(lower_case(title)), "-");
  return (stem.empty() ? "notebook" : stem) + ".ipynb";
}

int run_notebook(const Arguments& arguments) {
  const Study study(arguments);
  NotebookPlan plan = notebook_of_chosen_cells(arguments, study);
  const std::string name =
      arguments.text("--output")
          .value_or(notebook_name(arguments.list("--cell").size() == 1 ? plan.cells.front().id
                                                                       : plan.title));
  if (!name.ends_with(".ipynb")) throw Error("--output needs a name that ends in .ipynb");
  const std::filesystem::path file = std::filesystem::absolute(name);
  plan.folder = file.parent_path();
  if (arguments.has("--course")) plan.course = study.course.root;
  plan.requirement = arguments.text("--install").value_or("");

  const std::string text = notebook_text(plan);
  if (exists(file) && read_file(file) != text) {
    throw Error(fmt::format(
        "{} exists and may hold work, so it is left alone: move it, or name another with --output",
        name));
  }
  write_file(file, text);
  show(fmt::format("Wrote {}, with {}.\n", terminal_safe_line(name),
                   counted(plan.cells.size(), "exercise")));
  return kExitPassed;
}

}  // namespace

Command notebook_command() {
  using Count = Option::Count;
  return {
      .name = "notebook",
      .summary = "Write a track as a Jupyter notebook",
      .options = {{"TRACK", Count::one, "",
                   "Its number, or the start of its name (default: the whole course)"},
                  {"--cell", Count::many, "CELL", "Only this cell; may be given several times"},
                  {"--short", Count::flag, "", "Only the short path"},
                  {"--output", Count::one, "FILE", "Its name (default: from its title)"},
                  {"--install", Count::one, "WHEEL",
                   "Make it first install this wheel or URL with pip, as Colab needs"},
                  assignment_option(),
                  course_option()},
      .examples = {"grader notebook 1", "grader notebook --cell b --cell tiled --output two.ipynb",
                   "grader notebook --assignment week1"},
      .run = run_notebook};
}

}  // namespace workbook::cli
