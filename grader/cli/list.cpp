// grader list: the cells, and how far the student has come.
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "cli/study_text.hpp"
#include "report/json.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::cli {
namespace {

std::string list_json(const Study& study) {
  nlohmann::ordered_json cells = nlohmann::ordered_json::array();
  for (const auto& [cell, standing] : study.survey()) {
    cells.push_back({{"id", cell.id},
                     {"title", cell.title},
                     {"summary", cell.summary},
                     {"track", cell.track},
                     {"file", shown_path(cell.exercise)},
                     {"status", name_of(standing)},
                     {"points", study.progress.points(cell, standing)},
                     {"max_points", cell.max_points},
                     {"has_hidden_cases", cell.has_hidden_cases}});
  }
  return report::dump({{"format", report::kJsonFormat}, {"cells", cells}});
}

int run_list(const Arguments& arguments) {
  const Study study(arguments);
  if (arguments.has("--json")) write_report(arguments, "--json", list_json(study));
  if (report_takes_standard_output(arguments)) return kExitPassed;
  if (arguments.has("--ids")) {
    for (const CellRef& cell : study.cells) show(cell.id + "\n");
    return kExitPassed;
  }
  show(list_text(study, "", style_of(stdout)));
  return kExitPassed;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "Show the cells and your progress",
          .options = {{"--ids", Option::Count::flag, "", "Print only the ids, one a line"},
                      json_option(),
                      assignment_option(),
                      course_option()},
          .examples = {"grader list", "grader list --assignment week1", "grader list --json -"},
          .run = run_list};
}

}  // namespace workbook::cli
