#include "grading/case_queue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "course/suggestion.hpp"
#include "grading/memory_cap.hpp"
#include "grading/score.hpp"
#include "grading/variations.hpp"
#include "process/parallel.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

/// Once host code has hung in one case, the others are not waited for as long.
constexpr std::chrono::milliseconds kHostTimeAfterHang{250};

class CaseQueue {
 public:
  CaseQueue(const GradingJob& job, Backend& backend)
      : job_(job),
        backend_(backend),
        cases_(chosen_cases(job.cell, job.options, backend)),
        runs_(cases_.size()),
        memory_cap_(memory_cap(job.cell)) {}

  std::vector<CaseRun> run() {
    const GradeOptions& options = job_.options;
    std::vector<std::uint64_t> sizes;
    sizes.reserve(cases_.size());
    for (const Case* each : cases_)
      sizes.push_back(plan_case(job_.cell, *each, options.seed).bytes);
    // Largest first keeps all cores busy to the end. Smallest first finds a mistake sooner.
    std::vector<std::size_t> order(cases_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return options.stop_when ? sizes[a] < sizes[b] : sizes[a] > sizes[b];
    });
    parallel_for(order.size(), jobs(), [&](std::size_t i) { run_one(order[i], true); });
    retry_with_full_budget();

    std::vector<CaseRun> runs;
    for (std::optional<CaseRun>& run : runs_) {
      if (run) runs.push_back(std::move(*run));
    }
    return runs;
  }

 private:
  unsigned jobs() const {
    if (!backend_.capabilities().concurrent || job_.options.threads == 1) return 1;
    const unsigned allowed = allowed_jobs(memory_cap_);
    return job_.options.threads == 0 ? allowed : std::min(job_.options.threads, allowed);
  }

  /// All cases first run on a tight budget, so that an endless kernel uses up a full one only once.
  void retry_with_full_budget() {
    std::vector<std::size_t> cut_short;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (runs_[i] && runs_[i]->ran_out_of_instructions) cut_short.push_back(i);
    }
    std::stable_sort(cut_short.begin(), cut_short.end(), [&](std::size_t a, std::size_t b) {
      return shows_better(*runs_[a], *runs_[b]);
    });
    bool endless = false;
    for (const std::size_t index : cut_short) {
      std::optional<CaseRun>& run = runs_[index];
      if (endless) {
        for (Finding& finding : run->result.findings) {
          if (finding.kind == FindingKind::timeout)
            finding.message += " once another case has timed out";
        }
        continue;
      }
      run.reset();
      run_one(index, false);
      endless = run && run->ran_out_of_instructions;
    }
  }

  void run_one(std::size_t index, bool tight_budget) {
    if (stopped_) return;
    const GradeOptions& options = job_.options;
    const Workload workload =
        make_workload(job_.cell, job_.reference, *cases_[index], options.seed);
    HarnessOptions harness{.sandboxed = options.sandboxed, .tight_budget = tight_budget};
    harness.memory_cap = memory_cap_;
    if (hung_) harness.host_time_limit = kHostTimeAfterHang;
    const Maps maps = options.only_case && options.output_maps ? Maps::always : Maps::of_failures;
    CaseRun run = run_with_variations(backend_, workload, job_.compiled, harness, maps);
    const bool final = !tight_budget || !run.ran_out_of_instructions;
    if (final && options.stop_when && options.stop_when(run.result)) stopped_ = true;
    keep(index, std::move(run));
  }

  void keep(std::size_t index, CaseRun run) {
    const std::lock_guard lock(results_);
    if (run.ran_out_of_time) hung_ = true;
    for (std::size_t i = 0; i < runs_.size() && !run.result.outputs.empty(); ++i) {
      std::optional<CaseRun>& other = runs_[i];
      if (!other || other->result.outputs.empty()) continue;
      const bool better = index < i ? !shows_better(*other, run) : shows_better(run, *other);
      (better ? *other : run).result.outputs = std::vector<OutputMap>();
    }
    runs_[index] = std::move(run);
  }

  const GradingJob& job_;
  Backend& backend_;
  std::vector<const Case*> cases_;
  std::vector<std::optional<CaseRun>> runs_;
  std::uint64_t memory_cap_;
  std::mutex results_;
  std::atomic<bool> stopped_ = false, hung_ = false;
};

}  // namespace

std::vector<const Case*> chosen_cases(const Cell& cell, const GradeOptions& options,
                                      const Backend& backend) {
  std::vector<const Case*> chosen;
  std::vector<std::string> public_names;
  bool named = false;
  for (const Case& each : cell.cases) {
    if (!each.hidden) public_names.push_back(each.name);
    if ((each.hidden && !options.hidden_cases) ||
        (options.only_case && each.name != *options.only_case))
      continue;
    named = true;
    if (!each.gpu_only || backend.capabilities().runs_large_cases) chosen.push_back(&each);
  }
  if (options.only_case && !named) {
    throw Error(fmt::format("{} has no case \"{}\"{}", cell.id, *options.only_case,
                            suggestion(*options.only_case, public_names)));
  }
  return chosen;
}

std::vector<CaseRun> run_cases(const GradingJob& job, Backend& backend) {
  return CaseQueue(job, backend).run();
}

}  // namespace workbook
