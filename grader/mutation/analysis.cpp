#include "mutation/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "grading/case_queue.hpp"
#include "grading/source_tokens.hpp"
#include "mutation/batch.hpp"
#include "mutation/mutants.hpp"
#include "mutation/ptx_slices.hpp"
#include "mutation/survivor_record.hpp"
#include "mutation/wider_cases.hpp"
#include "process/parallel.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"

namespace workbook::mutation {
namespace {

constexpr std::uint64_t kMemoryPerJob = 700 << 20;

/// For each scalar parameter, the value that most cases give it.
UsualArguments usual_arguments(const Cell& cell, std::uint64_t seed) {
  std::map<std::size_t, std::map<double, int>> counts;
  for (const Case& each : cell.cases) {
    const Values values = plan_case(cell, each, seed).values;
    for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
      if (cell.parameters[i].is_variable()) ++counts[i][values.at(cell.parameters[i].name)];
    }
  }
  UsualArguments usual{.entry = cell.entry.substr(0, cell.entry.find('<'))};
  const auto rarer = [](const auto& a, const auto& b) { return a.second < b.second; };
  for (const auto& [position, count] : counts)
    usual.by_position[position] = std::max_element(count.begin(), count.end(), rarer)->first;
  return usual;
}

/// The cell, with its cases in the order in which they kill a mutant most cheaply.
Cell smallest_first(Cell cell, std::uint64_t seed) {
  std::erase_if(cell.cases, [](const Case& each) { return each.gpu_only; });
  std::map<std::string, std::uint64_t> bytes;
  for (const Case& each : cell.cases) bytes[each.name] = plan_case(cell, each, seed).bytes;
  std::stable_sort(cell.cases.begin(), cell.cases.end(),
                   [&](const Case& a, const Case& b) { return bytes[a.name] < bytes[b.name]; });
  return cell;
}

/// Each entry adds the mutants that ignore its own arguments.
std::vector<Mutant> all_mutants(const Cell& cell, const std::string& source, std::uint64_t seed) {
  std::vector<Mutant> all;
  for (const Cell& entry : cell.gradable()) {
    for (Mutant& mutant : mutants_of(source, usual_arguments(entry, seed))) {
      if (std::ranges::count(all, mutant.name, &Mutant::name) == 0)
        all.push_back(std::move(mutant));
    }
  }
  return all;
}

/// For one of a cell's entries. They share the results, since any of them may kill a mutant.
class Analyser {
 public:
  Analyser(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options,
           const std::vector<Mutant>& mutants, std::vector<MutantResult>& results)
      : toolkit_(toolkit),
        cell_(smallest_first(cell, options.seed)),
        options_(options),
        reference_(cell),
        source_(read_text(cell.solution)),
        mutants_(mutants),
        results_(results),
        survivors_(mutants_.size()) {
    options_.file = cell.solution;
    options_.threads = 1;
    options_.output_maps = false;
    model_ = answer_of(compile(toolkit, compile_request(cell, options_)), source_);
    wider_ = cell;
  }

  void try_own_cases() {
    const std::size_t total = mutants_.size(), most = batch_size(model_->program);
    const std::size_t batches = (total + most - 1) / most;
    parallel_for(batches, allowed_jobs(kMemoryPerJob), [&](std::size_t i) {
      grade_batch(total * i / batches, total * (i + 1) / batches);
    });
  }

  void try_wider_cases() {
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < mutants_.size(); ++i) {
      if (survivors_[i] && results_[i].fate == Fate::survived) left.push_back(i);
    }
    if (left.empty()) return;
    wider_.cases = wider_cases(wider_, reference_, options_.seed);
    parallel_for(left.size(), allowed_jobs(kMemoryPerJob),
                 [&](std::size_t i) { try_wider(*survivors_[left[i]], results_[left[i]]); });
  }

 private:
  static std::unique_ptr<CompiledSource> answer_of(Compiled program, const std::string& source) {
    return std::make_unique<CompiledSource>(std::move(program), source_tokens(source));
  }

  /// The first error that the answer draws in one case.
  std::optional<Finding> failure_in(const Cell& cell, const Case& one,
                                    const CompiledSource& answer) const {
    GradeOptions options = options_;
    options.only_case = one.name;
    const std::vector<CaseRun> runs =
        run_cases({cell, reference_, answer, options}, *options.backends.checking);
    const CaseResult& result = runs.at(0).result;
    if (result.verdict == Verdict::pass) return std::nullopt;
    return result.findings.at(0);
  }

  bool passes_the_cell(const CompiledSource& answer) const {
    return std::none_of(cell_.cases.begin(), cell_.cases.end(), [&](const Case& each) {
      return failure_in(cell_, each, answer).has_value();
    });
  }

  void grade_batch(std::size_t first, std::size_t end) {
    std::optional<CompiledMutants> batch =
        compile_together(toolkit_, cell_, source_, std::span(mutants_).subspan(first, end - first),
                         links_.path() / fmt::format("{}-{}", first, end));
    // A mutant's failure means something only if the unchanged copy beside it passes.
    if (batch && passes_the_cell(*answer_of(batch->control, source_))) {
      const std::string unchanged = code_fingerprint(batch->control.modules.at(0).ptx);
      for (std::size_t i = first; i < end; ++i) {
        if (std::optional<Compiled>& program = batch->programs[i - first])
          grade(i, std::move(*program), unchanged);
      }
      return;
    }
    const std::string unchanged = code_fingerprint(model_->program.modules.at(0).ptx);
    parallel_for(end - first, allowed_jobs(kMemoryPerJob), [&](std::size_t i) {
      Compiled program = compile_alone(toolkit_, cell_, mutants_[first + i].source);
      if (program.ok()) grade(first + i, std::move(program), unchanged);
    });
  }

  void grade(std::size_t index, Compiled program, const std::string& unchanged) {
    const Mutant& mutant = mutants_[index];
    Fate& fate = results_[index].fate;
    if (fate == Fate::killed) return;
    if ((mutant.device_only || !cell_.host_entry) &&
        code_fingerprint(program.modules.at(0).ptx) == unchanged) {
      if (fate == Fate::not_compiled) fate = Fate::equivalent;
      return;
    }
    std::unique_ptr<CompiledSource> answer = answer_of(std::move(program), mutant.source);
    fate = passes_the_cell(*answer) ? Fate::survived : Fate::killed;
    if (fate == Fate::survived) survivors_[index] = std::move(answer);
  }

  void try_wider(const CompiledSource& survivor, MutantResult& result) {
    for (const Case& wider : wider_.cases) {
      if (!model_passes_if_known(wider).value_or(true)) continue;
      const std::optional<Finding> failure = failure_in(wider_, wider, survivor);
      if (!failure || !model_passes(wider)) continue;
      // A busy machine may have run out the clock.
      if (failure->kind == FindingKind::timeout && !failure_in(wider_, wider, survivor)) continue;
      result.fate = Fate::missed;
      result.entry = cell_.entry_label;
      result.lacking_case = case_item(wider);
      result.failure =
          fmt::format("{}: {}", name_of(failure->kind), without_copy_namespaces(failure->message));
      return;
    }
  }

  std::optional<bool> model_passes_if_known(const Case& wider) {
    const std::lock_guard lock(model_verdicts_lock_);
    const auto known = model_verdicts_.find(wider.name);
    return known == model_verdicts_.end() ? std::nullopt : std::optional(known->second);
  }

  /// A case that the model answer fails lies outside the task. It is run only when that matters.
  bool model_passes(const Case& wider) {
    if (const std::optional<bool> known = model_passes_if_known(wider)) return *known;
    const bool passes = !failure_in(wider_, wider, *model_);
    const std::lock_guard lock(model_verdicts_lock_);
    return model_verdicts_[wider.name] = passes;
  }

  const Toolkit& toolkit_;
  Cell cell_, wider_;
  GradeOptions options_;
  Reference reference_;
  std::string source_;
  const std::vector<Mutant>& mutants_;
  std::vector<MutantResult>& results_;
  std::vector<std::unique_ptr<CompiledSource>> survivors_;
  std::unique_ptr<CompiledSource> model_;
  TemporaryFolder links_;
  std::map<std::string, bool> model_verdicts_;
  std::mutex model_verdicts_lock_;
};

}  // namespace

std::size_t Analysis::count(Fate fate) const {
  return std::count_if(mutants.begin(), mutants.end(),
                       [&](const MutantResult& mutant) { return mutant.fate == fate; });
}

std::string why_no_mutants(const Cell& cell) {
  if (!cell.files.empty() || !cell.links.empty()) return "it has several files";
  const auto is_program = [](const Cell& entry) { return entry.program.has_value(); };
  return std::ranges::any_of(cell.gradable(), is_program) ? "it is a whole program" : "";
}

Analysis analyse(const Toolkit& toolkit, const Cell& cell, const GradeOptions& options) {
  const std::vector<RecordedSurvivor> record = read_survivors(cell.survivors);
  const std::vector<Mutant> mutants = all_mutants(cell, read_text(cell.solution), options.seed);
  Analysis analysis;
  for (const Mutant& mutant : mutants) analysis.mutants.push_back({mutant.name, mutant.line});
  std::deque<Analyser> analysers;
  for (const Cell& entry : cell.gradable())
    analysers.emplace_back(toolkit, entry, options, mutants, analysis.mutants).try_own_cases();
  for (Analyser& analyser : analysers) analyser.try_wider_cases();
  for (const RecordedSurvivor& recorded : record) {
    const auto mutant =
        std::find_if(analysis.mutants.begin(), analysis.mutants.end(),
                     [&](const MutantResult& each) { return recorded.is_named(each.name); });
    if (mutant == analysis.mutants.end() || mutant->fate == Fate::killed) {
      analysis.outdated.push_back(recorded.name);
    } else if (mutant->fate == Fate::survived) {
      mutant->reason = recorded.reason;
    }
  }
  return analysis;
}

}  // namespace workbook::mutation
