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

}  // namespace

Graded autograde(MarkingSettings settings, const Platform& platform,
                 const std::filesystem::path& submission, const std::filesystem::path& results,
                 const std::filesystem::path& scratch) {
  const auto start = std::chrono::steady_clock::now();
  if (platform.time_limit.count() > 0) {
    settings.deadline = start + platform.time_limit - kTimeToSpare;
  }
  const ResultsFolder folder(scratch / "marking");
  const std::vector<Submission> submissions{read_submission(submission, settings.search(folder))};
  Examiner examiner(settings, folder, submissions);

  Graded graded{.source_root = scratch};
  lay_out_answers(examiner.marks(0), folder, scratch);
  const auto write_results = [&] {
    graded.marks = examiner.marks(0);
    graded.report = student_report(graded.marks, folder);
    graded.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    write_file(results, platform.results(graded));
  };
  write_results();
  examiner.run([](std::size_t /*student*/) {}, write_results);
  return graded;
}

}  // namespace workbook::classroom
