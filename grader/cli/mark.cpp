// grader mark: marks a class.
#include <fmt/core.h>

#include <algorithm>

#include "classroom/marking/mark_class.hpp"
#include "classroom/marking/slurm.hpp"
#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/marking_text.hpp"
#include "cli/remembered.hpp"
#include "cli/shared_options.hpp"
#include "process/ulimits.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::cli {
namespace {

constexpr unsigned kMostShards = 1000, kMostJobs = 1024;
constexpr unsigned kStudentsInAShard = 25;

classroom::Shard chosen_shard(const Arguments& arguments) {
  const std::optional<std::string> typed = arguments.text("--shard");
  if (!typed) return {};
  const std::vector<std::string> parts = split(*typed, '/');
  const auto number = [](const std::string& text) {
    const bool digits = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
    return digits && text.size() < 5 ? static_cast<unsigned>(std::stoul(text)) : 0;
  };
  const classroom::Shard shard{number(parts.front()), parts.size() == 2 ? number(parts[1]) : 0};
  if (shard.index < 1 || shard.index > shard.count || shard.count > kMostShards) {
    throw Error(fmt::format("--shard takes I/N, with I from 1 to N and N up to {}, not \"{}\"",
                            kMostShards, *typed));
  }
  return shard;
}

void refuse_bad_mark_usage(const Arguments& arguments) {
  if (arguments.has("--slurm") && arguments.has("--shard")) {
    throw Error("--slurm makes the shards itself: give --shards N, not --shard");
  }
  if (!arguments.has("--slurm") && (arguments.has("--shards") || arguments.has("--"))) {
    throw Error("--shards, and the options after --, are for --slurm");
  }
  for (const Option& option : gradebook_options()) {
    if (!arguments.has("--shard") || !arguments.has(option.name)) continue;
    throw Error(fmt::format("{0} is for the whole class: give {0} to `merge`", option.name));
  }
}

void insist_on_course_cuda(const classroom::MarkingSettings& settings) {
  if (is_course_cuda(settings.course, settings.toolkit.version)) return;
  throw Error(fmt::format(
      "this course marks with CUDA {}, but {} is {}. Set WORKBOOK_NVCC to the right nvcc "
      "(scripts/install-nvcc fetches the stock course's), or give --any-cuda.",
      settings.course.cuda_version, settings.toolkit.nvcc.string(), settings.toolkit.version));
}

int mark_on_slurm(const Arguments& arguments, const classroom::MarkingSettings& settings,
                  const classroom::MarkRequest& request) {
  const std::size_t students = prepare_marking(settings, request);
  const std::uint64_t shards =
      arguments.number("--shards", 1, kMostShards).value_or((students - 1) / kStudentsInAShard + 1);
  classroom::SlurmRequest slurm{
      .out = absolute(request.out),
      .shards = static_cast<unsigned>(std::min<std::uint64_t>(shards, students)),
      .cores = settings.jobs.value_or(1),
      .mark_words = {"--jobs", std::to_string(settings.jobs.value_or(1))},
      .nvcc = settings.toolkit.nvcc,
      .sbatch_options = arguments.list("--")};
  if (const auto device = arguments.text("--device"))
    slurm.mark_words.insert(slurm.mark_words.end(), {"--device", *device});
  if (arguments.has("--no-sandbox")) slurm.mark_words.emplace_back("--no-sandbox");

  const classroom::SlurmJobs jobs = submit_to_slurm(slurm);
  show(
      fmt::format("Submitted {} as job array {}, and their merge as job {}.\n"
                  "The marks are in {} when it ends; the logs are in {}.\n",
                  counted(slurm.shards, "shard"), jobs.array, jobs.merge, shown_path(slurm.out),
                  shown_path(jobs.logs)));
  return kExitPassed;
}

classroom::MarkRequest mark_request(const Arguments& typed, const Recalled& recalled) {
  classroom::MarkRequest request{.submissions = chosen_path(typed, "SUBMISSIONS"),
                                 .out = chosen_path(typed, "--out").value(),
                                 .like = chosen_path(typed, "--like"),
                                 .memory = recalled.memory,
                                 .gradebook = chosen_gradebook(recalled.arguments),
                                 .shard = chosen_shard(typed)};
  for (const std::string& path : typed.list("--add")) {
    if (path.empty()) throw Error("--add is empty: give a path");
    request.additions.emplace_back(path);
  }
  return request;
}

int run_mark(const Arguments& typed) {
  outlive_closed_pipes();
  refuse_bad_mark_usage(typed);
  require_ulimits({});
  const Recalled recalled = recall_for_mark(typed);
  const Arguments& arguments = recalled.arguments;
  classroom::MarkRequest request = mark_request(typed, recalled);
  classroom::MarkingSettings settings = marking_settings(arguments);
  if (recalled.keeps_seed) settings.scheme.seed = recalled.memory.seed;
  request.memory.seed = settings.scheme.seed;
  request.memory.options["--course"] = settings.course.root;
  settings.jobs = typed.number("--jobs", 1, kMostJobs);
  settings.times_on_gpu = chosen_devices(typed) != Devices::sim;
  if (!arguments.has("--any-cuda")) insist_on_course_cuda(settings);
  if (typed.has("--slurm")) return mark_on_slurm(typed, settings, request);

  const classroom::ResultsFolder folder = claim_output(request);
  std::vector<std::filesystem::path> secrets = request.downloads();
  secrets.insert(secrets.end(), {request.out, request.like.value_or(request.out)});
  settings.sandboxed = insist_on_sandbox(typed, settings.course, secrets);
  return conclude_marking(mark_class(settings, request, folder, MarkingProgress{}), request.out);
}

}  // namespace

Command mark_command() {
  using Count = Option::Count;
  std::vector<Option> options{
      {"SUBMISSIONS", Count::one, "",
       "A folder of students' folders, or a Canvas or Moodle download (default: as last time)"},
      {"--out", Count::one, "DIR", "Where the marks go; it remembers the seed, cells and options",
       true},
      {"--add", Count::many, "PATH", "A further download or folder, such as of late work"},
      assignment_option(),
      cells_option(),
      seed_option(),
      seed_file_option()};
  for (const Option& option : gradebook_options()) options.push_back(option);
  options.insert(
      options.end(),
      {forget_option(),
       {"--like", Count::one, "DIR", "Start from what that marking's folder remembers"},
       {"--device", Count::one, "sim|gpu",
        "With gpu, also time the answers that have marks for time"},
       {"--jobs", Count::one, "N", "Files to grade at once (default: as cores and memory allow)"},
       {"--shard", Count::one, "I/N", "Mark the Ith of N parts of the class, for `merge`"},
       {"--slurm", Count::flag, "", "Submit the shards and their merge to Slurm"},
       {"--shards", Count::one, "N", "How many, with --slurm (default: one for 25 students)"},
       {"--any-cuda", Count::flag, "", "Mark with another CUDA version than the course's"},
       no_sandbox_option(),
       course_option(),
       {"--", Count::many, "OPTIONS", "Options for sbatch"}});
  return {
      .name = "mark",
      .audience = Command::Audience::instructors,
      .summary = "Mark a class; run it again to resume or to re-mark",
      .options = options,
      .examples = {"grader mark submissions.zip --out marks --cells a,b",
                   "grader mark download.zip --out marks --assignment week-1 --seed-file seed.txt",
                   "grader mark --out marks --add late.zip",
                   "grader mark class --out marks --slurm -- --partition=cpu --time=30"},
      .run = run_mark};
}

}  // namespace workbook::cli
