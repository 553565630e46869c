#include "cli/check_session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/invocation.hpp"
#include "cli/study_text.hpp"
#include "course/answer_files.hpp"
#include "debug/explain_cell.hpp"
#include "estimate/cell_profile.hpp"
#include "estimate/estimator.hpp"
#include "report/terminal/estimate_text.hpp"
#include "report/terminal/layout.hpp"
#include "storage/files.hpp"
#include "timing/time_marks.hpp"

namespace workbook::cli {

CheckSession::CheckSession(Study& study, CheckPlan plan)
    : study_(study),
      plan_(std::move(plan)),
      printer_{.style = style_of(plan_.stream), .whole_case = plan_.options.only_case.has_value()},
      toolkit_(find_toolkit()),
      report_{.seed = plan_.options.seed} {
  if (is_course_cuda(study_.course, toolkit_.version)) return;
  show(paragraph(fmt::format("warning: this nvcc is CUDA {}, and the course marks with CUDA {}. "
                             "A result here may differ from your mark.",
                             toolkit_.version, study_.course.cuda_version),
                 style_of(stderr), 0, Colour::warning),
       stderr);
}

GradeOptions CheckSession::options_for(const Cell& cell) const {
  GradeOptions options = plan_.options;
  if (plan_.solutions) options.file = cell.solution;
  return options;
}

void CheckSession::check(const std::vector<Cell>& cells) {
  std::size_t id_width = 0;
  // Taken first: a save during the check must not count as checked.
  std::vector<Basis> bases;
  std::vector<GradeOptions> options;
  for (const Cell& cell : cells) {
    id_width = std::max(id_width, cell.id.size());
    bases.push_back(plan_.counts_as_progress() ? basis_of(cell) : Basis{});
    options.push_back(options_for(cell));
    Backends& own = options.back().backends;
    if (plan_.profile_for && own.deciding == own.checking) {
      own.checking = own.deciding = estimate::with_estimates(
          own.checking, toolkit_, *plan_.profile_for, estimate::Estimating::all_launches);
    }
  }
  const Backends& backends = plan_.options.backends;
  auto* gpu =
      dynamic_cast<GpuBackend*>((backends.extra ? backends.extra : backends.deciding).get());
  grade_cells(toolkit_, cells, options, [&](std::size_t index, CellResult result) {
    if (gpu != nullptr && !gpu->problem(toolkit_.version))
      timing::TimeMarker(*gpu, toolkit_).settle(cells[index], options[index], result);
    if (plan_.profile_for) {
      result.profile = estimate::profile_cell(toolkit_, *plan_.profile_for, cells[index],
                                              options_for(cells[index]), result);
    }
    // Among many cells, a bug that nobody has looked for yet is not worth a second build.
    if (cells.size() == 1 || result.verdict != Verdict::not_started)
      debug::explain_findings(toolkit_, cells[index], options_for(cells[index]), result);
    conceal_hidden(result);
    announce(cells[index], result, id_width);
    if (plan_.counts_as_progress()) study_.record(cells[index], result, bases[index]);
    report_.cells.push_back(std::move(result));
  });
}

void CheckSession::announce(const Cell& cell, const CellResult& result, std::size_t id_width) {
  std::string details = printer_.details(result, repeat_command(cell, result));
  details += cell_profile_text(result, plan_.shows_assembly, printer_.style);
  if (plan_.is_own_work() && result.verdict != Verdict::not_started &&
      study_.progress.has_cell_changed(cell)) {
    details.insert(0, paragraph("This cell has changed since you last checked it. Your file was "
                                "kept; read the lesson again for what is new.",
                                printer_.style, 2, Colour::warning));
  }
  show((last_had_details_ ? "\n" : "") + printer_.headline(result, id_width) + details,
       plan_.stream);
  last_had_details_ = !details.empty();
}

std::string CheckSession::repeat_command(const Cell& cell, const CellResult& result) const {
  if (!result.reported_case) return "";
  const CaseResult& told = result.cases.at(*result.reported_case);
  if (told.verdict == Verdict::pass || told.hidden || report_.seed_is_secret) return "";
  std::vector<std::string> words = {"--case", told.name, "--seed", std::to_string(report_.seed)};
  words.insert(words.end(), plan_.repeat_words.begin(), plan_.repeat_words.end());
  return study_.command("check", cell, words);
}

void CheckSession::print_totals() const { show("\n" + printer_.totals(report_), plan_.stream); }

std::string CheckSession::starting_steps(const Cell& cell, const std::string& lead) const {
  Suggestions steps = {{"Read the lesson", study_.command("lesson", cell)}};
  if (!exists(cell.exercise)) steps.emplace_back("Make the file", study_.command("reset", cell));
  steps.emplace_back("Edit", shown_path(cell.exercise));
  for (const std::string& name : cell.files)
    steps.emplace_back("And", shown_path(answer_folder(cell.exercise) / name));
  steps.emplace_back("Check it", study_.command("check", cell));
  steps.emplace_back("Or on every save", study_.command("watch", cell));
  return introduction_text(cell, lead, printer_.style) + "\n" +
         suggestions_text(steps, printer_.style);
}

void CheckSession::print_guidance(const Cell& last) const {
  if (!plan_.counts_as_progress()) return;
  const Verdict verdict = report_.cells.back().verdict;
  const Style& style = printer_.style;
  if (verdict == Verdict::not_started) {
    show("\n" + starting_steps(last, ""), plan_.stream);
  } else if (verdict == Verdict::fail && !last.hints.empty()) {
    show("  Stuck?  " + style.paint(Colour::code, study_.command("hint", last)) + "\n",
         plan_.stream);
  } else if (verdict == Verdict::pass) {
    const std::optional<CellRef> next = study_.unfinished_after(last.id);
    show("\n" + progress_bar(study_.count_passed(), study_.cells.size(), style) + "\n\n" +
             (next ? starting_steps(load_cell(*next), "Next: ") : kAllDone),
         plan_.stream);
  }
}

}  // namespace workbook::cli
