#include "page/section.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/case_plan.hpp"
#include "course/lesson_pictures.hpp"
#include "debug/explain_cell.hpp"
#include "page/page.hpp"
#include "page/profile_data.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/data_uri.hpp"
#include "text/decode.hpp"

namespace workbook::page {
namespace {

/// The reported case. Failing that, the first that has several blocks, since it shows more.
const CaseResult* case_to_watch(const CellResult& result) {
  if (result.reported_case && !result.cases.at(*result.reported_case).hidden) {
    return &result.cases[*result.reported_case];
  }
  const CaseResult* first = nullptr;
  for (const CaseResult& each : result.cases) {
    if (each.hidden) continue;
    if (!each.launches.empty() && each.launches.front().grid.count() > 1) return &each;
    if (first == nullptr) first = &each;
  }
  return first;
}

Section concealed_section(CellResult result, const std::filesystem::path& source) {
  conceal_hidden(result);
  Section section{.result = std::move(result)};
  try {
    section.sources[section.result.file] = read_text(source);
  } catch (const Error&) {
    section.sources.clear();  // The result says what is wrong with the file.
  }
  if (const CaseResult* watched = case_to_watch(section.result)) section.watched = *watched;
  return section;
}

void add_lesson(Section& section, const Lesson& lesson) {
  section.lesson = lesson.markdown;
  for (const auto& [address, file] : lesson.pictures) {
    const std::string_view type = picture_type(file);
    if (!type.empty() && file_size(file) < kMostPageBytes)
      section.lesson_pictures[address] = data_uri(type, read_file(file));
  }
}

void watch_again(Section& section, const Toolkit& toolkit, const Cell& whole,
                 const GradeOptions& options) {
  const std::string name = section.watched.name;
  const Cell& cell = whole.owner_of(name);
  std::vector<Finding> findings = section.watched.findings;
  TraceRecorder recorder(findings);
  section.watched =
      observe_case(toolkit, cell, options, name, section.watched.variation, &recorder);
  section.watched.findings = std::move(findings);
  section.trace = recorder.take();
  section.steps = debug::traces_of_case(toolkit, cell, options, section.watched);
  section.matrices = matrix_code_of(compile(toolkit, compile_request(cell, options)).modules,
                                    section.watched.launches);
  const CasePlan plan = plan_case(cell, *cell.find_case(name), options.seed);
  for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
    const Dim3 sides = plan.shapes.at(i).sides;
    if (sides.count() > sides.x) section.row_lengths[cell.parameters[i].name] = sides.x;
  }
}

}  // namespace

Section checked_section(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
                        CellResult result) {
  Section section =
      concealed_section(std::move(result), options.file.empty() ? cell.exercise : options.file);
  add_lesson(section, read_lesson(cell));
  if (section.watched.name.empty()) return section;
  try {
    watch_again(section, toolkit, cell, options);
  } catch (const Error& error) {
    section.why_no_trace = fmt::format("The threads could not be recorded: {}.", error.what());
  }
  return section;
}

Section stored_section(CellResult result, const std::filesystem::path& source_root) {
  const std::filesystem::path source = source_root / result.file;
  Section section = concealed_section(std::move(result), source);
  if (!section.watched.name.empty()) {
    section.why_no_trace = fmt::format(
        "To follow each thread, and read the lesson beside it, run `./grade check {} --html "
        "page.html` in your own copy of the course.",
        section.result.id);
  }
  return section;
}

Section program_section(const ProgramResult& program, Trace trace, const std::string& ending) {
  CaseResult run{.verdict = program.run.verdict,
                 .findings = program.run.findings,
                 .remarks = program.run.remarks};
  if (!ending.empty()) run.remarks.push_back(ending);
  Section section{.result = {.id = program.file,
                             .file = program.file,
                             .verdict = run.verdict,
                             .diagnostics = program.diagnostics,
                             .cases = {run},
                             .reported_case = 0},
                  .is_program = true,
                  .sources = program.sources,
                  .watched = run};
  for (const KernelTotals& kernel : program.kernels) {
    section.watched.launches.push_back(kernel.record);
  }
  section.result.profile = profile_of_run(program);
  if (trace.launch_count > 0) {
    section.trace = std::move(trace);
  } else if (program.compiled) {
    section.why_no_trace = "No kernel ran on the simulator, so there are no threads to show.";
  }
  return section;
}

}  // namespace workbook::page
