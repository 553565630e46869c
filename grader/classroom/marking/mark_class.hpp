// Marks a class, or one shard of it, and joins shards into a whole.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/marking/examiner.hpp"

namespace workbook::classroom {

struct MarkRequest {
  std::filesystem::path submissions, out;
  std::optional<std::filesystem::path> worksheet;
  Shard shard;
};

struct MarkProgress {
  std::size_t students = 0;
  std::size_t files_known = 0;  ///< That had a result from an earlier run.
  std::size_t files_to_grade = 0, files_graded = 0;
};

/// Makes the folder `request.out`, and keeps other markings out of it. Throws Error.
ResultsFolder claim_output(const MarkRequest& request);

/// What is wrong with the submissions, the overrides or the worksheet is thrown before any grading.
/// `tell` is called before the first file, and after each.
ClassResults mark_class(const MarkingSettings& settings, const MarkRequest& request,
                        const ResultsFolder& folder,
                        const std::function<void(const MarkProgress&)>& tell);

/// Throws as `mark_class` would, but grades nothing. Returns the number of students.
std::size_t check_request(const MarkingSettings& settings, const MarkRequest& request);

/// Throws Error unless `shards` are all the shards of one marking, each complete.
ClassResults merge_shards(const std::vector<std::filesystem::path>& shards,
                          const std::filesystem::path& out,
                          const std::optional<std::filesystem::path>& worksheet);

}  // namespace workbook::classroom
