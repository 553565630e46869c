// grader verify: proves cells sound.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "cli/invocation.hpp"
#include "cli/mutants_text.hpp"
#include "cli/shared_options.hpp"
#include "gpu/gpu_device.hpp"
#include "grading/verification.hpp"
#include "process/parallel.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/printer.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

struct VerifiedCell {
  std::string id;
  Cell cell;
  std::vector<SoundnessCheck> checks;
  std::vector<std::vector<Flaw>> flaws;  ///< By check.
  std::string error;                     ///< A bad spec or reference, which ends its checks.
  /// Of the checks that met such an error, the first. So which core is quicker makes no difference.
  std::size_t failed_check = SIZE_MAX;
  std::size_t checks_left = 0;

  bool sound() const {
    return error.empty() && std::all_of(flaws.begin(), flaws.end(), [](const auto& found) {
             return std::ranges::all_of(found, &Flaw::is_warning);
           });
  }
  std::size_t count(SoundnessCheck::Subject subject) const {
    return std::count_if(checks.begin(), checks.end(),
                         [&](const auto& check) { return check.subject == subject; });
  }
};

VerifiedCell prepare_verification(const CellRef& ref) {
  VerifiedCell verified{.id = ref.id};
  try {
    verified.cell = load_cell(ref);
    verified.checks = soundness_checks(verified.cell);
  } catch (const Error& error) {
    verified.error = error.what();
  }
  verified.flaws.resize(verified.checks_left = verified.checks.size());
  return verified;
}

std::string verdict_text(const VerifiedCell& verified, std::size_t id_width,
                         const TerminalPrinter& printer) {
  using Subject = SoundnessCheck::Subject;
  const Style& style = printer.style;
  const std::string id = padded(verified.id, id_width + 2);
  std::string text = id + style.paint(Colour::bad, "UNSOUND") + "\n";
  if (verified.sound()) {
    text = fmt::format("{}{}  {}, {}, {}\n", id, style.paint(Colour::good, "SOUND"),
                       counted(verified.cell.cases.size(), "case"),
                       counted(verified.count(Subject::variant), "variant"),
                       counted(verified.count(Subject::mistake), "mistake"));
  }
  if (!verified.error.empty()) return text + "  " + terminal_safe(verified.error) + "\n\n";
  for (const std::vector<Flaw>& flaws : verified.flaws) {
    for (const Flaw& flaw : flaws) {
      text += (flaw.is_warning ? "  " + style.paint(Colour::warning, "warning: ") : "  ") +
              terminal_safe_line(shown_path(flaw.file) + ": " + flaw.problem) + "\n";
      if (flaw.result) text += "\n" + printer.cell(*flaw.result) + "\n";
    }
  }
  return text;
}

/// Runs every check of every cell on all cores, and prints each cell, in order, as it ends.
class Verification {
 public:
  Verification(const std::vector<CellRef>& refs, VerifyOptions options)
      : options_(std::move(options)) {
    for (const CellRef& ref : refs) {
      cells_.push_back(prepare_verification(ref));
      id_width_ = std::max(id_width_, ref.id.size());
    }
    options_.grading.threads = 1;
  }

  const std::vector<VerifiedCell>& run(const Toolkit& toolkit) {
    // A cell's first check builds its reference, so it runs a cell ahead of those that need it.
    std::vector<std::pair<std::size_t, std::size_t>> order;
    for (std::size_t i = 0; i <= cells_.size(); ++i) {
      if (i < cells_.size() && !cells_[i].checks.empty()) order.emplace_back(i, 0);
      for (std::size_t k = 1; i > 0 && k < cells_[i - 1].checks.size(); ++k)
        order.emplace_back(i - 1, k);
    }
    constexpr std::uint64_t kMemoryPerCheck = 400 << 20;
    print_finished();
    parallel_for(order.size(), allowed_jobs(kMemoryPerCheck),
                 [&](std::size_t i) { run_one(toolkit, cells_[order[i].first], order[i].second); });
    return cells_;
  }

 private:
  void run_one(const Toolkit& toolkit, VerifiedCell& verified, std::size_t index) {
    std::unique_lock lock(results_);
    const bool wanted = index < verified.failed_check;
    lock.unlock();
    std::string problem;
    try {
      if (wanted)
        verified.flaws[index] = run_check(toolkit, verified.cell, verified.checks[index], options_);
    } catch (const gpu::Unavailable&) {
      throw;
    } catch (const Error& error) {
      problem = error.what();
    }
    lock.lock();
    if (!problem.empty() && index < verified.failed_check) {
      verified.error = problem;
      verified.failed_check = index;
    }
    --verified.checks_left;
    print_finished();
  }

  void print_finished() {
    for (; printed_ < cells_.size() && cells_[printed_].checks_left == 0; ++printed_) {
      show(verdict_text(cells_[printed_], id_width_, {style_of(stdout)}));
    }
  }

  VerifyOptions options_;
  std::vector<VerifiedCell> cells_;
  std::size_t id_width_ = 0, printed_ = 0;
  std::mutex results_;
};

/// Returns whether all the sound cells are strong. Mutants prove nothing about an unsound one.
bool verify_mutants(const Toolkit& toolkit, const std::vector<VerifiedCell>& cells,
                    const VerifyOptions& options) {
  GradeOptions grading = options.grading;
  grading.seed = options.seeds.front();
  std::size_t id_width = 0, sound = 0, strong = 0;
  for (const VerifiedCell& verified : cells) id_width = std::max(id_width, verified.id.size());
  show("\n");
  for (const VerifiedCell& verified : cells) {
    if (!verified.sound()) continue;
    if (const std::string why = mutation::why_no_mutants(verified.cell); !why.empty()) {
      show(fmt::format("{}not mutated: {}\n", padded(verified.id, id_width + 2), why));
      continue;
    }
    const mutation::Analysis analysis = mutation::analyse(toolkit, verified.cell, grading);
    show(mutants_text(verified.cell, analysis, id_width, style_of(stdout)));
    ++sound;
    if (analysis.count(mutation::Fate::missed) == 0) ++strong;
  }
  show(fmt::format("\n{} of {} strong\n", strong, counted(sound, "sound cell")));
  return strong == sound;
}

int run_verify(const Arguments& arguments) {
  constexpr std::uint64_t kMostSeeds = 1000;
  const Course course = open_course(arguments);
  const std::vector<CellRef> refs =
      select_cells(course, arguments.list("CELL"), arguments.text("--assignment"));
  if (refs.empty())
    throw Error("this course has no cells yet; make one with " + command_text({"new", "ID"}));
  if (!exists(course.root / "solutions") && !refs.front().stock) {
    throw Error(
        "verify needs the solutions, and this copy of the course has none: it is for instructors");
  }
  VerifyOptions options{.grading = {.backends = chosen_backends(arguments)}};
  options.seeds.resize(arguments.number("--seeds", 1, kMostSeeds).value_or(options.seeds.size()));
  std::iota(options.seeds.begin(), options.seeds.end(), chosen_seed(arguments));
  const Toolkit toolkit = find_toolkit();
  if (const auto problem = options.grading.backends.deciding->problem(toolkit.version)) {
    throw Error(*problem);
  }
  if (options.grading.backends.extra) {
    if (const auto problem = options.grading.backends.extra->problem(toolkit.version))
      show("note: not run on a GPU: " + *problem + "\n");
  }

  Verification verification(refs, options);
  const std::vector<VerifiedCell>& cells = verification.run(toolkit);
  const auto sound = std::count_if(cells.begin(), cells.end(),
                                   [](const VerifiedCell& cell) { return cell.sound(); });
  show(fmt::format("\n{} of {} sound, over {}\n", sound, counted(cells.size(), "cell"),
                   counted(options.seeds.size(), "seed")));
  const bool strong = !arguments.has("--mutants") || verify_mutants(toolkit, cells, options);
  if (std::any_of(cells.begin(), cells.end(),
                  [](const VerifiedCell& cell) { return !cell.error.empty(); }))
    return kExitError;
  return strong && static_cast<std::size_t>(sound) == cells.size() ? kExitPassed : kExitFailed;
}

}  // namespace

Command verify_command() {
  return {
      .name = "verify",
      .audience = Command::Audience::instructors,
      .summary = "Prove that cells pass right answers and fail wrong ones",
      .options = {{"CELL", Option::Count::many, "", "The cells to verify; all if none is named"},
                  course_option(),
                  assignment_option(),
                  device_option(),
                  seed_option(),
                  {"--seeds", Option::Count::one, "N", "How many seeds to try, from --seed on (3)"},
                  {"--mutants", Option::Count::flag, "",
                   "Also grade small changes of each model answer, and name the cases that are "
                   "lacking"}},
      .examples = {"grader verify", "grader verify my-scan --seeds 20",
                   "grader verify my-scan --mutants", "grader verify --device both"},
      .run = run_verify};
}

}  // namespace workbook::cli
