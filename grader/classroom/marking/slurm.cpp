#include "classroom/marking/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "process/process.hpp"
#include "storage/assets.hpp"
#include "storage/environment.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook::classroom {
namespace {

std::string shell_words(std::vector<std::string> words) {
  for (std::string& word : words) word = shell_quoted(word);
  return join(words, " ");
}

/// sbatch refuses two ways of asking for memory, so ours is only for a site that gives none.
bool site_asks_for_memory(const SlurmRequest& request) {
  const std::vector<std::string>& words = request.sbatch_options;
  return !environment_value("SBATCH_MEM_PER_NODE").empty() ||
         !environment_value("SBATCH_MEM_PER_GPU").empty() ||
         std::any_of(words.begin(), words.end(), [](const std::string& word) {
           return word.starts_with("--mem") && !word.starts_with("--mem-bind");
         });
}

/// Returns the job's number.
std::string submit(const SlurmRequest& request, const std::string& script,
                   const std::vector<std::string>& options) {
  const std::filesystem::path folder = request.out / "slurm";
  write_file(folder / script,
             fill_template(asset("classroom/assets/slurm/" + script + ".in"),
                           {{"grader", shell_quoted(running_program().string())},
                            {"nvcc", shell_quoted(request.nvcc.string())},
                            {"out", shell_quoted(request.out.string())},
                            {"shards", std::to_string(request.shards)},
                            {"mark_words", shell_words(request.mark_words)}}),
             0755);
  // From its own folder, since Slurm would expand a % in the path of a log.
  ProcessRequest sbatch{.arguments = {"sbatch", "--parsable"}, .directory = folder};
  if (!site_asks_for_memory(request)) sbatch.arguments.emplace_back("--mem-per-cpu=1G");
  for (const std::vector<std::string>& words : {options, request.sbatch_options, {script}}) {
    sbatch.arguments.insert(sbatch.arguments.end(), words.begin(), words.end());
  }
  const ProcessResult result = run_process(sbatch);
  if (result.exit_status != 0) {
    throw Error(fmt::format("Slurm did not take {}: {}", script, trim(result.errors)));
  }
  return split(trim(result.output), ';').front();
}

}  // namespace

SlurmJobs submit_to_slurm(const SlurmRequest& request) {
  if (!find_program("sbatch")) {
    throw Error("there is no sbatch on the PATH: run --slurm on a cluster's login node");
  }
  SlurmJobs jobs{.logs = request.out / "slurm"};
  jobs.array = submit(request, "shard.sh",
                      {fmt::format("--array=1-{}", request.shards),
                       fmt::format("--cpus-per-task={}", request.cores)});
  // After any end, so that a failed shard is named in a log instead of leaving a job pending.
  jobs.merge = submit(request, "merge.sh", {"--dependency=afterany:" + jobs.array});
  return jobs;
}

}  // namespace workbook::classroom
