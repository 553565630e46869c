#include "classroom/platforms/autograde.hpp"

#include "classroom/marking/student_report.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {
namespace {

/// Of a platform's time limit, for starting and for writing the results.
constexpr std::chrono::seconds kTimeToSpare{40};

Submission read_submission(const std::filesystem::path& folder, const AnswerSearch& search) {
  AnswerFinder finder(search);
  if (exists(folder)) {  // PrairieLearn makes none for a submission without files.
    visit_tree(folder, TopLinks::ignored,
               [&](const TreeEntry& entry) { finder.add(entry, entry.path); });
  }
  return {.answers = finder.answers()};
}

/// Taking hidden cases out of a full result would not do: they colour its verdict, its points, the
/// case that it tells of and its advice.
MarkingSettings with_public_cases(MarkingSettings settings) {
  for (std::size_t i = 0; i < settings.cells.size(); ++i) {
    const auto hidden = [](const Case& one) { return one.hidden; };
    if (std::erase_if(settings.cells[i].cases, hidden) == 0) continue;
    for (Cell& entry : settings.cells[i].entries) std::erase_if(entry.cases, hidden);
    settings.scheme.cells[i].spec_hash += " public";  // So that its result is kept apart.
  }
  if (settings.deadline) {  // Most of the time is for the grading that counts.
    const auto now = std::chrono::steady_clock::now();
    settings.deadline = now + (*settings.deadline - now) / 3;
  }
  return settings;
}

}  // namespace

Graded autograde(MarkingSettings settings, const Platform& platform,
                 const std::filesystem::path& submission, const std::filesystem::path& results,
                 const std::filesystem::path& scratch, bool holds_hidden) {
  const auto start = std::chrono::steady_clock::now();
  if (platform.time_limit.count() > 0) {
    settings.deadline = start + platform.time_limit - kTimeToSpare;
  }
  const ResultsFolder folder(scratch / "marking");
  const std::vector<Submission> submissions{read_submission(submission, settings.search(folder))};

  Graded graded{.source_root = scratch};
  const auto write_results = [&](const Examiner& examiner) {
    graded.marks = examiner.marks(0);
    graded.report = student_report(graded.marks, folder);
    graded.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    write_file(results, platform.results(graded));
  };
  const auto no_matter = [](std::size_t /*student*/) {};
  if (holds_hidden) {
    const MarkingSettings public_settings = with_public_cases(settings);
    Examiner examiner(public_settings, folder, submissions);
    lay_out_answers(examiner.marks(0), folder, scratch);
    const auto write_public = [&] {
      graded.public_report = student_report(examiner.marks(0), folder);
      write_results(Examiner(settings, folder, submissions));
    };
    write_public();
    examiner.run(no_matter, write_public);
  }
  Examiner examiner(settings, folder, submissions);
  lay_out_answers(examiner.marks(0), folder, scratch);
  write_results(examiner);
  examiner.run(no_matter, [&] { write_results(examiner); });
  return graded;
}

}  // namespace workbook::classroom
