#include "classroom/marking/examiner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/backends.hpp"
#include "grading/grade.hpp"
#include "grading/memory_cap.hpp"
#include "process/isolation.hpp"
#include "process/parallel.hpp"
#include "process/ulimits.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "storage/installation.hpp"

namespace workbook::classroom {
namespace {

/// The first, and two more after a fault of the machine.
constexpr unsigned kAttemptsAtAFile = 3;
/// A backstop for a fault of the grader's own: students' code meets its limits long before.
constexpr std::chrono::seconds kLongestGrading = std::chrono::minutes(30);
/// With a deadline, the time that is reserved for each file that is still to start.
constexpr std::chrono::seconds kTimeKeptBack{20};

}  // namespace

AnswerSearch MarkingSettings::search(const ResultsFolder& folder) const {
  AnswerSearch search{.sources = folder.sources()};
  for (const Cell& cell : cells) search.wanted.push_back(cell.id);
  for (const CellRef& cell : course.cells) search.all_cells.push_back(cell.id);
  return search;
}

std::string answer_name(const std::string& cell) { return "exercises/" + cell + ".cu"; }

Examiner::Examiner(const MarkingSettings& settings, const ResultsFolder& folder,
                   const std::vector<Submission>& submissions)
    : settings_(settings),
      folder_(folder),
      submissions_(submissions),
      build_hash_(sha256(read_file(running_program()))),
      waiting_(submissions.size()) {
  JobNeeds needs;
  for (const Cell& cell : settings.cells)
    needs.memory_cap = std::max(needs.memory_cap, memory_cap(cell));
  at_once_ = needs.at_once = settings.jobs.value_or(allowed_jobs(needs.memory_cap));
  require_ulimits(needs);

  std::map<std::string, std::size_t> task_of_key;
  for (std::size_t student = 0; student < submissions.size(); ++student) {
    for (std::size_t cell = 0; cell < settings.cells.size(); ++cell) {
      const AnswerFile& answer = submissions[student].answers.at(cell);
      if (answer.state != AnswerFile::State::found) continue;
      const std::string key = key_of(cell, answer);
      if (recall(key)) continue;
      const auto [task, is_new] = task_of_key.try_emplace(key, tasks_.size());
      if (is_new) tasks_.push_back({key, answer.source_hash, cell});
      tasks_[task->second].students.push_back(student);
      ++waiting_[student];
    }
  }
}

std::string Examiner::key_of(std::size_t cell, const AnswerFile& answer) const {
  const Scheme& scheme = settings_.scheme;
  const SchemeCell& marked = scheme.cells[cell];
  return sha256(fmt::format("{} {} {} {} {} {} {} {}", marked.id, marked.spec_hash,
                            marked.max_points, answer.source_hash, scheme.seed.value,
                            scheme.compiler_version, build_hash_, settings_.sandboxed));
}

bool Examiner::recall(const std::string& key) {
  if (known_.contains(key)) return true;
  const std::optional<CellResult> result = folder_.result(key);
  if (!result) return false;
  CellMark& mark = known_[key];
  mark.result_key = key;
  mark.summarise(*result);
  return true;
}

void Examiner::grade(const Task& task) const {
  const Cell& cell = settings_.cells[task.cell];
  if (course_faults_.contains(task.cell)) throw Error(course_faults_.at(task.cell));
  // Alone in a folder, so that no #include finds another student's file beside it.
  const TemporaryFolder alone;
  const std::filesystem::path source = alone.path() / (cell.id + ".cu");
  const std::filesystem::path kept = kept_source(folder_.sources(), task.source_hash);
  const std::string text = read_file(kept);
  if (sha256(text) != task.source_hash) throw Error(kept.string() + " is damaged");
  write_file(source, text);
  folder_.store(task.key, grade_cell(settings_.toolkit, cell,
                                     {.file = source,
                                      .shown_as = answer_name(cell.id),
                                      .backends = make_backends(Devices::sim),
                                      .seed = settings_.scheme.seed.value,
                                      .sandboxed = settings_.sandboxed,
                                      .threads = 1}));
}

std::chrono::seconds Examiner::time_limit(std::size_t task) const {
  if (!settings_.deadline) return kLongestGrading;
  const auto left = std::chrono::duration_cast<std::chrono::seconds>(
      *settings_.deadline - std::chrono::steady_clock::now());
  const auto later = static_cast<std::chrono::seconds::rep>(tasks_.size() - task - 1);
  return std::max(left - kTimeKeptBack * later, left / (later + 1));
}

void Examiner::run(const std::function<void(std::size_t)>& finished,
                   const std::function<void()>& graded) {
  for (std::size_t student = 0; student < waiting_.size(); ++student) {
    if (waiting_[student] == 0) finished(student);
  }
  const auto ended = [&](std::size_t index, const std::string& failure) {
    const Task& task = tasks_[index];
    if (!recall(task.key)) failures_[task.key] = failure.empty() ? "its result was lost" : failure;
    for (const std::size_t student : task.students) {
      if (--waiting_[student] == 0) finished(student);
    }
    graded();
  };
  run_isolated({.count = tasks_.size(),
                .at_once = at_once_,
                .attempts = kAttemptsAtAFile,
                .time_limit = [&](std::size_t index) { return time_limit(index); },
                .work = [&](std::size_t index) { grade(tasks_[index]); },
                .ended = ended,
                .course_failed =
                    [&](std::size_t index, const std::string& failure) {
                      course_faults_.try_emplace(tasks_[index].cell, failure);
                    }});
}

StudentMarks Examiner::marks(std::size_t student) const {
  const Scheme& scheme = settings_.scheme;
  StudentMarks marks{.student = submissions_[student].student,
                     .seed = scheme.seed,
                     .compiler_version = scheme.compiler_version,
                     .grader_version = scheme.grader_version};
  for (std::size_t cell = 0; cell < scheme.cells.size(); ++cell) {
    const AnswerFile& answer = submissions_[student].answers[cell];
    CellMark& mark = marks.cells.emplace_back();
    if (answer.state == AnswerFile::State::found) {
      const std::string key = key_of(cell, answer);
      if (known_.contains(key)) {
        mark = known_.at(key);
      } else {
        mark.failure = failures_.contains(key) ? failures_.at(key) : "it is not graded yet";
      }
    }
    mark.cell = scheme.cells[cell];
    mark.answer = answer;
  }
  return marks;
}

}  // namespace workbook::classroom
