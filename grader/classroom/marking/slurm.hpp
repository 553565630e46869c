// Submits a marking to Slurm: a job array with a task for each shard, then a job that merges them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace workbook::classroom {

struct SlurmRequest {
  std::filesystem::path out;  ///< Absolute, on a file system that the nodes share.
  unsigned shards = 1, cores = 1;
  /// For `mark`, beside what `out` remembers.
  std::vector<std::string> mark_words;
  std::filesystem::path nvcc;
  std::vector<std::string> sbatch_options;  ///< The site's own, which come last and so win.
};

struct SlurmJobs {
  std::string array, merge;
  std::filesystem::path logs;
};

/// Throws Error, in sbatch's words when it refuses.
SlurmJobs submit_to_slurm(const SlurmRequest& request);

}  // namespace workbook::classroom
