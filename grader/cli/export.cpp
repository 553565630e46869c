// grader export: lays out a marked class for JPlag, Dolos and copydetect.
#include <fmt/core.h>

#include "classroom/gradebook/similarity.hpp"
#include "cli/edits_text.hpp"
#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/remembered.hpp"
#include "cli/shared_options.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

int run_export(const Arguments& arguments) {
  outlive_closed_pipes();
  const classroom::ResultsFolder marks(chosen_path(arguments, "MARKS").value());
  const std::filesystem::path out = chosen_path(arguments, "--out").value();
  const classroom::ExportSummary summary =
      export_class(marks, marked_course(arguments, marks), out);
  std::string text;
  for (const auto& [cell, count] : summary.answers) {
    text += fmt::format("{}: {}\n", (out / cell).string(), counted(count, "answer"));
  }
  show(terminal_safe(text) + edits_text(summary.files, style_of(stdout)) +
       "In each of these folders, run one of:\n"
       "  copydetect -t submissions -b base -l -a\n"
       "  dolos run -l cpp info.csv\n"
       "  java -jar jplag.jar submissions -l cpp -p .cu,.cuh,.h,.hpp -bc base\n");
  return kExitPassed;
}

}  // namespace

Command export_command() {
  using Count = Option::Count;
  return {.name = "export",
          .audience = Command::Audience::instructors,
          .summary = "Lay out a marked class for JPlag, Dolos or copydetect",
          .options = {{"MARKS", Count::one, "", "The --out folder of `mark`", true},
                      {"--out", Count::one, "DIR", "Where a folder for each cell goes", true},
                      course_option()},
          .examples = {"grader export marks --out similar"},
          .run = run_export};
}

}  // namespace workbook::cli
