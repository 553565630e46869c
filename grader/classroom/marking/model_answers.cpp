#include "classroom/marking/model_answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backends/backends.hpp"
#include "process/isolation.hpp"
#include "report/terminal/printer.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

/// Empty if it passes.
std::string model_failure(const MarkingSettings& settings, const Cell& cell, unsigned threads) {
  const std::filesystem::path course = cell.solution.parent_path().parent_path();
  CellResult result = grade_cell(settings.toolkit, cell,
                                 {.file = cell.solution,
                                  .shown_as = cell.solution.lexically_relative(course),
                                  .root = course,
                                  .backends = make_backends(Devices::sim),
                                  .seed = settings.scheme.seed.value,
                                  .sandboxed = settings.sandboxed,
                                  .threads = threads,
                                  .run_stub = true});
  if (result.verdict == Verdict::pass) return "";
  for (CaseResult& each : result.cases) each.hidden = false;  // This is for the instructor.
  return fmt::format("the model answer {} does not pass with this seed and compiler:\n\n{}",
                     shown_path(cell.solution),
                     trim(TerminalPrinter{.source_root = course}.cell(result)));
}

}  // namespace

void require_models_to_pass(const MarkingSettings& settings, const std::vector<const Cell*>& cells,
                            unsigned at_once) {
  const TemporaryFolder reports;
  std::map<std::size_t, std::string> faults;
  const auto report_of = [&](std::size_t job) { return reports.path() / std::to_string(job); };
  run_isolated({.count = cells.size(),
                .at_once = at_once,
                .attempts = 3,
                .time_limit = [](std::size_t) { return std::chrono::minutes(30); },
                .work =
                    [&](std::size_t job) {
                      write_file(report_of(job),
                                 model_failure(settings, *cells[job],
                                               std::max<unsigned>(1, at_once / cells.size())));
                    },
                .ended =
                    [&](std::size_t job, const std::string& failure) {
                      if (!failure.empty()) return;
                      if (std::string report = read_file(report_of(job)); !report.empty())
                        faults[job] = std::move(report);
                    },
                .course_failed = [&](std::size_t job,
                                     const std::string& failure) { faults[job] = failure; }});
  if (faults.empty()) return;
  throw Error(fmt::format(
      "{}\n\nNothing was marked. Mend the cell or its model answer, and run this again.",
      faults.begin()->second));
}

}  // namespace workbook::classroom
