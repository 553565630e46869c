#include "timing/bench.hpp"

#include "grading/case_run.hpp"
#include "timing/timer.hpp"

namespace workbook::timing {
namespace {

BenchResult time_cell(const GpuBackend& gpu, const Toolkit& toolkit, const Cell& cell,
                      const GradeOptions& options) {
  const Bench& bench = cell.bench.value();
  Timer timer(gpu, toolkit, cell, options.seed);
  BenchResult result{cell.id,
                     gpu.gpu().card().describe(),
                     toolkit.version,
                     shown_variables(timer.workload()),
                     timer.amount(bench.bytes),
                     timer.amount(bench.flops)};
  const auto add = [&](const Timing& timing) {
    result.timings.push_back(timing);
    return !result.failed();
  };
  if (options.file != cell.solution && !add(timer.answer(options))) return result;
  if (exists(cell.solution) && !add(timer.model())) return result;
  add(timer.ceiling());
  return result;
}

}  // namespace

Report bench_cell(const GpuBackend& gpu, const Toolkit& toolkit, const Cell& cell,
                  const GradeOptions& options,
                  const std::function<void(const CellResult&)>& on_checked) {
  Report report{options.seed, {grade_cell(toolkit, cell, options)}};
  conceal_hidden(report);
  on_checked(report.cells.front());
  if (report.cells.front().verdict == Verdict::pass)
    report.bench = time_cell(gpu, toolkit, *cell.timed_entry(), options);
  return report;
}

}  // namespace workbook::timing
