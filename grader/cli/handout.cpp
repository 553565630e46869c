// grader handout: makes or updates the students' repository.
#include "classroom/handout.hpp"

#include <fmt/core.h>

#include "cli/edits_text.hpp"
#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/shared_options.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::cli {
namespace {

std::optional<bool> chosen_build(const Arguments& arguments) {
  const bool with = arguments.has("--with-build"), without = arguments.has("--no-build");
  if (with && without) throw Error("give --with-build or --no-build, not both");
  return with || without ? std::optional(with) : std::nullopt;
}

int run_handout(const Arguments& arguments) {
  const Course course = open_course(arguments);
  const std::filesystem::path folder = chosen_path(arguments, "DIR").value();
  const classroom::HandoutSummary summary = classroom::write_handout(
      course, chosen_cells(course, arguments), folder, {.with_build = chosen_build(arguments)});

  show(fmt::format("{} holds {}, with no solutions and no hidden cases.\n", shown_path(folder),
                   counted(summary.cells, "cell")));
  const auto list = [](const char* lead, const std::vector<std::string>& ids) {
    if (!ids.empty()) show(paragraph(lead + join(ids, ", "), style_of(stdout), 2));
  };
  if (summary.new_cells.size() < summary.cells) list("New: ", summary.new_cells);
  list("Brought up to date: ", summary.changed_cells);
  list("Edited exercises were left alone; `reset` gives a student the new stub of: ",
       summary.changed_stubs);
  show(edits_text(summary.files, style_of(stdout)));
  return kExitPassed;
}

}  // namespace

Command handout_command() {
  return {.name = "handout",
          .audience = Command::Audience::instructors,
          .summary = "Make the students' copy of the course, or bring it up to date",
          .options = {{"DIR", Option::Count::one, "", "The students' repository", true},
                      assignment_option(),
                      cells_option(),
                      {"--with-build", Option::Count::flag, "",
                       "Carry this build, so that students compile no grader"},
                      {"--no-build", Option::Count::flag, "",
                       "Go back to handing out the grader's source alone"},
                      course_option()},
          .examples = {"grader handout ../students --with-build",
                       "grader handout ../students --assignment week-2"},
          .run = run_handout};
}

}  // namespace workbook::cli
