// Grades what students handed in: each distinct file once, and none that has a result already.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/marking/results_folder.hpp"
#include "classroom/submissions/download.hpp"
#include "grading/grade.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::classroom {

/// What the instructor has chosen for a marking.
struct MarkingSettings {
  Course course;
  std::vector<Cell> cells;
  Scheme scheme;
  Toolkit toolkit;
  bool sandboxed = true;
  bool times_on_gpu = false;     ///< If there is one.
  std::optional<unsigned> jobs;  ///< Nothing: as many as the cores and the memory allow.
  /// When all must have ended, on a platform that gives no marks at all after its time limit.
  std::optional<std::chrono::steady_clock::time_point> deadline;

  AnswerSearch search(const ResultsFolder& folder) const;
};

class Examiner {
 public:
  /// The three arguments must outlive this object. Throws Error if a ulimit is too low.
  Examiner(const MarkingSettings& settings, const ResultsFolder& folder,
           const std::vector<Submission>& submissions);

  std::size_t files_to_grade() const { return tasks_.size(); }
  std::size_t files_known() const { return known_.size(); }

  /// Throws Error unless the model answer passes, in each cell that has one and has files to grade.
  void try_model_answers() const;

  /// Calls `finished` with each student's place in `submissions` as soon as the last of the
  /// student's files is done, and `graded` after each file.
  void run(const std::function<void(std::size_t student)>& finished,
           const std::function<void()>& graded);

  /// As they stand: a file that is still to be graded has a `failure` that says so.
  StudentMarks marks(std::size_t student) const;

 private:
  struct Task {
    std::string key;
    AnswerFile answer;
    std::size_t cell = 0;
    std::vector<std::size_t> students;
  };

  std::string key_of(std::size_t cell, const AnswerFile& answer) const;
  /// Lays the answer out in `alone`.
  GradeOptions options_for(const Task& task, const std::filesystem::path& alone) const;
  void grade(const Task& task) const;
  /// Calls `done` with each task that waited for a GPU, one after another.
  void time_on_gpu(const std::function<void(const Task&)>& done);
  bool is_to_be_timed(const std::string& key) const;
  std::chrono::seconds time_limit(std::size_t task) const;
  /// Whether the folder has its result, of which a summary is then kept.
  bool recall(const std::string& key);

  const MarkingSettings& settings_;
  const ResultsFolder& folder_;
  const std::vector<Submission>& submissions_;
  std::string build_hash_;  ///< A mended grader grades again, even under the same version.
  std::vector<Task> tasks_;
  std::map<std::string, Task> to_time_;  ///< By key.
  std::vector<std::size_t> waiting_;     ///< For each student, how many tasks.
  std::map<std::string, CellMark> known_;
  std::map<std::string, std::string> failures_;
  /// By cell. Its other answers would only meet the same fault, perhaps after a long wait.
  std::map<std::size_t, std::string> course_faults_;
  unsigned at_once_ = 1;
};

}  // namespace workbook::classroom
