// grader solution: a cell's model answer, after asking.
#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study.hpp"
#include "course/answer_files.hpp"
#include "report/terminal/highlight.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

bool agrees_to_spoil(const Study& study, const Cell& cell) {
  show(paragraph(fmt::format("You have not passed {} yet.", cell.id), style_of(stderr)), stderr);
  const std::string answer =
      lower_case(ask("Show its solution anyway? [y/N] ", stderr).value_or(""));
  if (answer == "y" || answer == "yes") return true;
  show(fmt::format("Not shown. For a smaller step: {}\n", study.command("hint", cell)), stderr);
  return false;
}

int run_solution(const Arguments& arguments) {
  const Study study(arguments);
  const Cell cell = study.chosen_cell(arguments);
  require_solution(study.course, cell);
  const bool earned = study.progress.of(cell.id).passed;
  if (!earned && !arguments.has("--yes") && !agrees_to_spoil(study, cell)) return kExitFailed;
  const Style style = style_of(stdout);
  for (const std::filesystem::path& file : answer_files(cell, cell.solution, cell.stub)) {
    const std::string heading =
        cell.files.empty() ? "" : fmt::format("// ---- {}\n", file.filename().string());
    const std::string source = heading + read_text(file);
    show(style.colour ? highlighted(source, style) : terminal_safe(source));
  }
  return kExitPassed;
}

}  // namespace

Command solution_command() {
  return {
      .name = "solution",
      .summary = "Show the model answer; asks first if you have not passed",
      .options = {cell_option(), {"--yes", Option::Count::flag, "", "Do not ask"}, course_option()},
      .examples = {"grader solution a", "grader solution b --yes > answer.cu"},
      .run = run_solution};
}

}  // namespace workbook::cli
