// grader lesson: a cell's lesson.
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study_text.hpp"
#include "course/answer_files.hpp"
#include "report/json.hpp"
#include "report/terminal/markdown.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

std::string lesson_json(const Cell& cell) {
  nlohmann::ordered_json files = nlohmann::ordered_json::array();
  const auto add = [&](const std::string& name, const std::string& file, const std::string& stub) {
    files.push_back({{"name", name}, {"file", file}, {"stub", stub}});
  };
  add("", cell.exercise, cell.stub);
  for (const std::string& name : cell.files)
    add(name, answer_folder(cell.exercise) / name, answer_folder(cell.stub) / name);
  return report::dump({{"format", report::kJsonFormat},
                       {"id", cell.id},
                       {"title", cell.title},
                       {"hints", cell.hints.size()},
                       {"files", files}});
}

int run_lesson(const Arguments& arguments) {
  const Study study(arguments);
  const Cell cell = study.chosen_cell(arguments);
  if (arguments.has("--json")) write_report(arguments, "--json", lesson_json(cell));
  if (report_takes_standard_output(arguments)) return kExitPassed;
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
          .options = {cell_option(), json_option(), course_option()},
          .examples = {"grader lesson a", "grader lesson tiled-matmul | less"},
          .run = run_lesson};
}

}  // namespace workbook::cli
