// grader watch: checks again on every save.
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study_text.hpp"
#include "cli/watch/watch_loop.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

int run_watch(const Arguments& arguments) {
  Study study(arguments);
  if (study.cells.empty()) throw Error("this course has no cells yet");
  // A wrong option or a missing compiler is reported now, and not at the first save.
  chosen_seed(arguments);
  if (chosen_devices(arguments) == Devices::gpu) {
    throw Error("only the simulator decides whether a cell has passed: use --device both");
  }
  find_toolkit();
  std::vector<std::string> check_words;
  for (const char* option : {"--seed", "--device", "--assignment", "--course"}) {
    if (const auto value = arguments.text(option))
      check_words.insert(check_words.end(), {option, *value});
  }
  const std::optional<Cell> first =
      arguments.has("CELL") ? study.chosen_cell(arguments) : study.first_unfinished();
  const int code =
      WatchLoop(study, first ? *first : load_cell(study.cells.back()), check_words).run();
  show(progress_bar(study.count_passed(), study.cells.size(), style_of(stdout)) + "\n");
  return code;
}

}  // namespace

Command watch_command() {
  return {
      .name = "watch",
      .summary = "Check again on every save, and move on after a pass",
      .options = {cell_option(), seed_option(), device_option(), assignment_option(),
                  course_option()},
      .examples = {"grader watch", "grader watch tiled-matmul", "grader watch --assignment week1"},
      .run = run_watch};
}

}  // namespace workbook::cli
