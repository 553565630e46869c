// Marks a class, or one shard of it, and joins shards into a whole.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/gradebook/gradebook.hpp"
#include "classroom/marking/examiner.hpp"
#include "classroom/marking/memory.hpp"

namespace workbook::classroom {

struct MarkRequest {
  /// Nothing: the class is as `memory` has it.
  std::optional<std::filesystem::path> submissions;
  std::vector<std::filesystem::path> additions;  ///< Further downloads, the newest last.
  std::filesystem::path out;
  /// The folder that `memory` is from, and that has its sources, if that is not `out`.
  std::optional<std::filesystem::path> like;
  Memory memory;  ///< With the options and the seed of this run.
  GradebookRequest gradebook;
  Shard shard;

  /// The downloads that are to be read.
  std::vector<std::filesystem::path> downloads() const;
};

struct MarkProgress {
  std::size_t students = 0;
  std::size_t files_known = 0;  ///< That had a result from an earlier run.
  std::size_t files_to_grade = 0, files_graded = 0;
};

/// Makes the folder `request.out`, and keeps other markings out of it. Throws Error.
ResultsFolder claim_output(const MarkRequest& request);

/// What is wrong with the submissions or the instructor's tables is thrown before any grading.
/// `tell` is called before the first file, and after each.
ClassResults mark_class(const MarkingSettings& settings, const MarkRequest& request,
                        const ResultsFolder& folder,
                        const std::function<void(const MarkProgress&)>& tell);

/// Does as `mark_class` up to its grading, for shards that are then marked like `request.out`.
/// Returns the number of students.
std::size_t prepare_marking(const MarkingSettings& settings, const MarkRequest& request);

/// Throws Error unless `shards` are all the shards of one marking, each complete. `out`
/// remembers the shards' options, and `options`.
ClassResults merge_shards(const std::vector<std::filesystem::path>& shards,
                          const std::filesystem::path& out, const GradebookRequest& gradebook,
                          const std::map<std::string, std::string>& options);

}  // namespace workbook::classroom
