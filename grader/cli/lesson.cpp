// grader lesson: a cell's lesson.
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study_text.hpp"
#include "report/terminal/markdown.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

int run_lesson(const Arguments& arguments) {
  const Study study(arguments);
  const Cell cell = study.chosen_cell(arguments);
  const Style style = style_of(stdout);
  Suggestions steps = {{"Check your work", study.command("check", cell)}};
  if (!cell.quiz.empty()) steps.emplace_back("Practise", study.command("quiz", cell));
  show(render_lesson(cell, style) + "\n" + suggestions_text(steps, style));
  return kExitPassed;
}

}  // namespace

Command lesson_command() {
  return {.name = "lesson",
          .summary = "Read a cell's lesson",
          .options = {cell_option(), course_option()},
          .examples = {"grader lesson a", "grader lesson tiled-matmul | less"},
          .run = run_lesson};
}

}  // namespace workbook::cli
