#include "classroom/marking/examiner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/backends.hpp"
#include "classroom/marking/model_answers.hpp"
#include "grading/grade.hpp"
#include "grading/memory_cap.hpp"
#include "process/isolation.hpp"
#include "process/parallel.hpp"
#include "process/ulimits.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "storage/installation.hpp"
#include "timing/time_marks.hpp"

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
  AnswerSearch search{{cells}, folder.sources()};
  for (const CellRef& cell : course.cells) search.cells.ids.push_back(cell.id);
  return search;
}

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
      if (recall(key)) {
        if (!is_to_be_timed(key)) continue;
        to_time_.try_emplace(key, Task{key, answer, cell})
            .first->second.students.push_back(student);
        ++waiting_[student];
        continue;
      }
      const auto [task, is_new] = task_of_key.try_emplace(key, tasks_.size());
      if (is_new) tasks_.push_back({key, answer, cell});
      tasks_[task->second].students.push_back(student);
      ++waiting_[student];
    }
  }
}

std::string Examiner::key_of(std::size_t cell, const AnswerFile& answer) const {
  const Scheme& scheme = settings_.scheme;
  const SchemeCell& marked = scheme.cells[cell];
  return sha256(fmt::format("{} {} {} {} {} {} {} {}", marked.id, marked.spec_hash,
                            marked.max_points, answer.identity(), scheme.seed.value,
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

GradeOptions Examiner::options_for(const Task& task, const std::filesystem::path& alone) const {
  const std::string& cell = settings_.cells[task.cell].id;
  lay_out(task.answer, cell, folder_.sources(), alone);
  return {.file = alone / answer_name(cell),
          .shown_as = answer_name(cell),
          .root = alone,
          .backends = make_backends(Devices::sim),
          .seed = settings_.scheme.seed.value,
          .sandboxed = settings_.sandboxed,
          .threads = 1};
}

void Examiner::grade(const Task& task) const {
  if (course_faults_.contains(task.cell)) throw Error(course_faults_.at(task.cell));
  // Alone in a folder, so that no #include finds another student's file beside it.
  const TemporaryFolder alone;
  folder_.store(task.key, grade_cell(settings_.toolkit, settings_.cells[task.cell],
                                     options_for(task, alone.path())));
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
  const auto done = [&](const Task& task) {
    for (const std::size_t student : task.students) {
      if (--waiting_[student] == 0) finished(student);
    }
  };
  const auto ended = [&](std::size_t index, const std::string& failure) {
    const Task& task = tasks_[index];
    if (!recall(task.key)) failures_[task.key] = failure.empty() ? "its result was lost" : failure;
    if (is_to_be_timed(task.key)) {
      to_time_[task.key] = task;
    } else {
      done(task);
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
  time_on_gpu(done);
}

bool Examiner::is_to_be_timed(const std::string& key) const {
  return settings_.times_on_gpu && known_.contains(key) && known_.at(key).waits_for_gpu;
}

void Examiner::time_on_gpu(const std::function<void(const Task&)>& done) {
  if (to_time_.empty()) return;
  GpuBackend gpu;
  const std::optional<std::string> problem = gpu.problem(settings_.toolkit.version);
  timing::TimeMarker marker(gpu, settings_.toolkit);
  for (std::size_t cell = 0; cell < settings_.cells.size(); ++cell) {
    for (const auto& [key, task] : to_time_) {
      if (task.cell != cell) continue;
      try {
        std::optional<CellResult> result = folder_.result(key);
        if (problem || !result) throw Error(problem.value_or("its result was lost"));
        const TemporaryFolder alone;
        marker.settle(settings_.cells[cell], options_for(task, alone.path()), *result);
        folder_.store(key, *result);
        known_[key].summarise(*result);
      } catch (const Error& error) {
        known_[key].why_untimed = error.what();
      }
      done(task);
    }
  }
}

void Examiner::try_model_answers() const {
  std::vector<const Cell*> cells;
  for (std::size_t i = 0; i < settings_.cells.size(); ++i) {
    if (exists(settings_.cells[i].solution) && std::ranges::count(tasks_, i, &Task::cell) != 0)
      cells.push_back(&settings_.cells[i]);
  }
  require_models_to_pass(settings_, cells, at_once_);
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
