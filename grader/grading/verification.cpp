#include "grading/verification.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "course/lesson_pictures.hpp"
#include "course/suggestion.hpp"
#include "grading/comparison.hpp"
#include "grading/incentives.hpp"
#include "grading/range_check.hpp"
#include "grading/reference.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> cuda_files_in(const fs::path& folder) {
  std::set<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == ".cu" && !file.filename().string().starts_with('.')) files.insert(file);
  }
  return files;
}

void check_quiz(const Cell& cell, std::vector<Flaw>& flaws) {
  constexpr std::uint64_t kTrialSeeds = 30;
  for (const QuizQuestion& question : cell.quiz) {
    for (std::uint64_t seed = 0; seed < kTrialSeeds; ++seed) pose(question, seed);
    for (const Values& example : question.examples) {
      for (const PosedStep& step : pose_example(question, example).steps) {
        const auto stated = example.find(step.name);
        if (stated == example.end() || std::abs(stated->second - step.answer) <= step.within + 1e-9)
          continue;
        flaws.push_back(
            {cell.spec,
             fmt::format("a quiz example gives {} as {}, and it works out as {}", step.name,
                         format_number(stated->second), format_number(step.answer))});
      }
    }
  }
}

/// Whether zeros would pass for the output, which has something to compute.
std::optional<bool> zeros_pass(const Comparison& zeros) {
  std::optional<bool> pass;
  for (std::uint64_t i = 0; i < zeros.shape.elements(); ++i) {
    if (!zeros.is_computed(i)) continue;
    if (zeros.states()[i] != ElementState::right) return false;
    pass = true;
  }
  return pass;
}

void check_zeros_fail(const Cell& cell, std::uint64_t seed, std::vector<Flaw>& flaws) {
  const Reference reference(cell);
  std::map<std::string, int> balance;  // Cases in which zeros fail, less those in which they pass.
  for (const Case& each : cell.cases) {
    if (each.gpu_only) continue;
    const Workload workload = make_workload(cell, reference, each, seed);
    std::map<std::size_t, Comparison> zeros;
    for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
      if (!cell.parameters[i].is_output()) continue;
      const Bytes bytes(workload.plan.shapes[i].elements() * cell.parameters[i].type.bytes);
      const std::optional<bool> pass =
          zeros_pass(zeros.try_emplace(i, workload, i, FinalArray{bytes}).first->second);
      if (!cell.parameters[i].by_checker)
        balance[cell.parameters[i].name] += !pass ? 0 : *pass ? -1 : 1;
    }
    if (!cell.checker.empty())
      balance[""] += reference.check(workload, zeros, {{kStdout, ""}}) ? 1 : -1;
  }
  const auto telling = [](const auto& output) { return output.second > 0; };
  if (!balance.empty() && std::none_of(balance.begin(), balance.end(), telling)) {
    flaws.push_back(
        {cell.spec,
         "an output of all zeros passes half the cases or more: check the reference, the "
         "inputs' ranges and any tolerance"});
  }
}

std::vector<Flaw> check_spec(const Cell& cell, const VerifyOptions& options) {
  std::vector<Flaw> flaws;
  if (!fs::exists(cell.lesson)) flaws.push_back({cell.lesson, "the file is missing"});
  for (std::string& problem : read_lesson(cell).problems)
    flaws.push_back({cell.lesson, std::move(problem)});
  check_quiz(cell, flaws);
  for (const Cell& entry : cell.gradable()) {
    check_zeros_fail(entry, options.seeds.front(), flaws);
    for (std::string& problem : range_problems(entry, options.seeds.front()))
      flaws.push_back({cell.spec, std::move(problem)});
  }
  return flaws;
}

/// What a mistake's first line says that it draws.
struct Drawn {
  FindingKind kind = FindingKind::wrong_output;
  std::vector<std::string> words;

  bool among(const std::vector<Finding>& findings) const {
    return std::any_of(findings.begin(), findings.end(), [&](const Finding& finding) {
      const std::string text = finding.message + "\n" + finding.advice;
      return finding.kind == kind &&
             (finding.severity == Severity::error || kind == FindingKind::rule) &&
             std::all_of(words.begin(), words.end(), [&](const std::string& word) {
               return text.find(word) != std::string::npos;
             });
    });
  }
  bool operator()(const CaseResult& result) const { return among(result.findings); }
  bool by(const CellResult& result) const {
    return among(result.findings) || std::any_of(result.cases.begin(), result.cases.end(), *this);
  }
  std::string text() const {
    return std::string(name_of(kind)) +
           (words.empty() ? "" : " with \"" + join(words, "\" and \"") + "\"");
  }
};

std::vector<Flaw> check_mistake(const Toolkit& toolkit, const Cell& cell, GradeOptions grading,
                                const VerifyOptions& options) {
  constexpr std::string_view kOpening = "// Draws:";
  const std::string line = split(read_text(grading.file), '\n').front();
  const std::vector<std::string> pieces =
      split(line.substr(std::min(line.size(), kOpening.size())), '"');
  if (!line.starts_with(kOpening) || pieces.size() % 2 == 0) {
    return {
        {grading.file,
         "the first line must name the finding, as in: // Draws: out-of-bounds \"some words\""}};
  }
  const std::string name(trim(pieces[0]));
  const std::optional<FindingKind> kind = finding_kind_named(name);
  if (!kind)
    return {{grading.file, fmt::format("\"{}\" is no kind of finding{}", name,
                                       suggestion(name, finding_kind_names()))}};
  Drawn drawn{*kind};
  for (std::size_t i = 1; i < pieces.size(); i += 2) drawn.words.push_back(pieces[i]);

  grading.stop_when = drawn;
  for (const std::uint64_t seed : options.seeds) {
    grading.seed = seed;
    CellResult result = grade_cell(toolkit, cell, grading);
    if (!drawn.by(result)) {
      return {{grading.file, fmt::format("with seed {}, it does not draw {}", seed, drawn.text()),
               std::move(result)}};
    }
  }
  return {};
}

std::vector<Flaw> check_stub(const Toolkit& toolkit, const Cell& cell,
                             const GradeOptions& grading) {
  CellResult result = grade_cell(toolkit, cell, grading);
  std::string problem;
  if (result.verdict == Verdict::compile_error || result.verdict == Verdict::unsupported) {
    problem = "the stub must compile and run";
  } else if (cell.bug && !Drawn{*cell.bug}.by(result)) {
    problem = fmt::format("the stub must draw {}, the spec's `bug`", name_of(*cell.bug));
  } else if (has_error(result.findings)) {
    problem = "the stub must have every entry";
  } else if (result.points != 0 || result.verdict == Verdict::pass) {
    problem = "the stub must earn nothing";
  }
  if (problem.empty()) return {};
  return {{grading.file, problem, std::move(result)}};
}

std::vector<Flaw> check_right_answer(const Toolkit& toolkit, const Cell& cell, GradeOptions grading,
                                     const VerifyOptions& options) {
  grading.backends = options.grading.backends;
  for (const std::uint64_t seed : options.seeds) {
    grading.seed = seed;
    CellResult result = grade_cell(toolkit, cell, grading);
    if (result.verdict != Verdict::pass) {
      return {
          {grading.file, fmt::format("with seed {}, it does not pass", seed), std::move(result)}};
    }
  }
  return {};
}

std::vector<Flaw> check_incentives(const Toolkit& toolkit, const Cell& cell,
                                   const GradeOptions& grading) {
  std::vector<Mistake> mistakes;
  for (const fs::path& file : cuda_files_in(cell.mistakes))
    mistakes.push_back({file, read_text(file).starts_with("// Draws: rule")});
  std::vector<Flaw> flaws;
  for (const Cell& entry : cell.gradable()) {
    if (const auto warning = bad_incentive(toolkit, entry, grading, mistakes))
      flaws.push_back({.file = cell.spec, .problem = *warning, .is_warning = true});
  }
  return flaws;
}

}  // namespace

std::vector<SoundnessCheck> soundness_checks(const Cell& cell) {
  using Subject = SoundnessCheck::Subject;
  std::vector<SoundnessCheck> checks = {
      {Subject::spec, cell.spec}, {Subject::solution, cell.solution}, {Subject::stub, cell.stub}};
  for (const fs::path& file : cuda_files_in(cell.variants))
    checks.push_back({Subject::variant, file});
  for (const fs::path& file : cuda_files_in(cell.mistakes))
    checks.push_back({Subject::mistake, file});
  checks.push_back({Subject::incentives, cell.spec});
  return checks;
}

std::vector<Flaw> run_check(const Toolkit& toolkit, const Cell& cell, const SoundnessCheck& check,
                            const VerifyOptions& options) {
  if (!fs::exists(check.file)) return {{check.file, "the file is missing"}};
  GradeOptions grading = options.grading;
  grading.file = check.file;
  grading.backends = grading.backends.checking_only();
  grading.seed = options.seeds.front();
  if (check.subject != SoundnessCheck::Subject::stub) grading.base = cell.solution;
  grading.run_stub = true;
  grading.output_maps = false;
  switch (check.subject) {
    case SoundnessCheck::Subject::spec:
      return check_spec(cell, options);
    case SoundnessCheck::Subject::incentives:
      return check_incentives(toolkit, cell, grading);
    case SoundnessCheck::Subject::stub:
      return check_stub(toolkit, cell, grading);
    case SoundnessCheck::Subject::mistake:
      return check_mistake(toolkit, cell, grading, options);
    default:
      return check_right_answer(toolkit, cell, grading, options);
  }
}

}  // namespace workbook
