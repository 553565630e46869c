#include "classroom/marking/mark_class.hpp"

#include <fmt/core.h>

#include "classroom/marking/publisher.hpp"
#include "process/paths.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"

namespace workbook::classroom {
namespace {

/// All that a marking reads before it grades.
struct MarkingInputs {
  Download download;
  ClassInputs said;
  std::string class_hash;  ///< Before any file is chosen, which shards may do differently.
};

ResultsFolder claim_for(const std::filesystem::path& out, const Shard& shard) {
  ResultsFolder folder(out);
  folder.claim();
  if (const auto earlier = folder.manifest(); earlier && earlier->shard != shard) {
    const auto words = [](const Shard& one) {
      return one.count == 1 ? "a whole class" : fmt::format("shard {}/{}", one.index, one.count);
    };
    throw Error(fmt::format("{} holds the marks of {}: give {} an --out of its own", out.string(),
                            words(earlier->shard), words(shard)));
  }
  return folder;
}

void copy_sources(const ResultsFolder& from, const ResultsFolder& to) {
  std::error_code none_kept;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(from.sources(), none_kept)) {
    if (!entry.is_regular_file() || entry.path().filename().string().starts_with('.')) continue;
    update_file(to.sources() / entry.path().lexically_relative(from.sources()), read_file(entry),
                0600);
  }
}

std::string hash_of_class(const std::vector<Submission>& submissions) {
  std::string all;
  for (const Submission& submission : submissions) {
    all += submission.student.id + "\n";
    for (const AnswerFile& answer : submission.answers) all += answer.identity() + "\n";
  }
  return sha256(all);
}

/// The folder remembers the request only once all of it is known to be good.
MarkingInputs read_inputs(const MarkingSettings& settings, const MarkRequest& request,
                          const ResultsFolder& folder) {
  if (request.like) copy_sources(ResultsFolder(*request.like), folder);
  Memory memory = request.memory;
  const AnswerSearch search = settings.search(folder);
  if (const auto& path = request.submissions) {
    memory.replace_main(canonical(*path), read_download(*path, search), settings.cells);
  }
  for (const std::filesystem::path& path : request.additions) {
    memory.add(canonical(path), read_download(path, search), settings.cells);
  }
  Download download = memory.whole_class(settings.scheme);
  ClassInputs said(request.gradebook, download, settings.scheme, {&folder});
  std::string class_hash = hash_of_class(download.submissions);
  take_chosen_files(said.overrides, search, download.submissions);
  folder.store(memory);
  return {std::move(download), std::move(said), std::move(class_hash)};
}

/// In the order of their numbers.
std::vector<ResultsFolder> all_shards(const std::vector<std::filesystem::path>& paths,
                                      Manifest& whole) {
  std::map<unsigned, std::filesystem::path> by_index;
  for (const std::filesystem::path& path : paths) {
    const std::optional<Manifest> one = ResultsFolder(path).manifest();
    const auto refuse = [&](std::string_view why) {
      throw Error(fmt::format("{} {}", path.string(), why));
    };
    if (!one) refuse("holds no marks: name the --out folder of each `mark --shard`");
    if (!one->complete) refuse("is not finished: run its `mark` command again");
    if (by_index.empty()) whole = *one;
    const std::string first = paths.front().string();
    if (one->shard.count != whole.shard.count) refuse("has another number of shards than " + first);
    if (one->scheme != whole.scheme) {
      refuse("was marked with other cells, seed, compiler or grader than " + first);
    }
    if (one->class_hash != whole.class_hash) refuse("is of other submissions than " + first);
    if (!by_index.emplace(one->shard.index, path).second) {
      refuse(fmt::format("is shard {} a second time", one->shard.index));
    }
  }
  std::vector<ResultsFolder> shards;
  for (unsigned index = 1; index <= whole.shard.count; ++index) {
    if (!by_index.contains(index)) {
      throw Error(fmt::format("shard {}/{} is missing", index, whole.shard.count));
    }
    shards.emplace_back(by_index[index]);
  }
  return shards;
}

/// Copies the results that the student's marks rest on.
StudentMarks carry_over(const std::string& student, const ResultsFolder& from,
                        const ResultsFolder& to) {
  const auto lost = [&] {
    return Error(fmt::format("{} has lost files of {}: run its `mark` command again",
                             from.root().string(), student));
  };
  const std::vector<Revision> revisions = from.revisions(student);
  if (revisions.empty()) throw lost();
  for (const CellMark& mark : revisions.back().marks.cells) {
    if (mark.result_key.empty()) continue;
    const std::optional<CellResult> result = from.result(mark.result_key);
    if (!result) throw lost();
    to.store(mark.result_key, *result);
  }
  return revisions.back().marks;
}

}  // namespace

std::vector<std::filesystem::path> MarkRequest::downloads() const {
  std::vector<std::filesystem::path> paths = additions;
  if (submissions) paths.push_back(*submissions);
  return paths;
}

ResultsFolder claim_output(const MarkRequest& request) {
  if (!request.submissions && request.memory.main.students.empty()) {
    throw Error(fmt::format("{} remembers no submissions: name them, as in `mark SUBMISSIONS`",
                            request.like.value_or(request.out).string()));
  }
  for (const std::filesystem::path& download : request.downloads()) {
    if (!exists(download)) throw Error(fmt::format("{} does not exist", download.string()));
    if (lies_within(request.out, download)) {
      throw Error("--out lies among the submissions, and would be taken for a student's folder");
    }
  }
  return claim_for(request.out, request.shard);
}

std::size_t prepare_marking(const MarkingSettings& settings, const MarkRequest& request) {
  return read_inputs(settings, request, claim_output(request)).download.submissions.size();
}

ClassResults mark_class(const MarkingSettings& settings, const MarkRequest& request,
                        const ResultsFolder& folder,
                        const std::function<void(const MarkProgress&)>& tell) {
  MarkingInputs inputs = read_inputs(settings, request, folder);
  const std::vector<Submission>& everyone = inputs.download.submissions;
  Manifest manifest{.scheme = settings.scheme,
                    .shard = request.shard,
                    .class_hash = inputs.class_hash,
                    .strays = inputs.download.strays};
  std::vector<Submission> ours;
  for (std::size_t i = request.shard.index - 1; i < everyone.size(); i += request.shard.count) {
    ours.push_back(everyone[i]);
    manifest.students.push_back(everyone[i].student.id);
  }

  Examiner examiner(settings, folder, ours);
  examiner.try_model_answers();
  Publisher publisher(folder, manifest, std::move(inputs.said));
  MarkProgress progress{ours.size(), examiner.files_known(), examiner.files_to_grade()};
  tell(progress);
  examiner.run([&](std::size_t student) { publisher.publish(examiner.marks(student)); },
               [&] {
                 ++progress.files_graded;
                 tell(progress);
               });
  return publisher.finish();
}

ClassResults merge_shards(const std::vector<std::filesystem::path>& shards,
                          const std::filesystem::path& out, const GradebookRequest& gradebook,
                          const std::map<std::string, std::string>& options) {
  Manifest whole;
  const std::vector<ResultsFolder> folders = all_shards(shards, whole);
  whole.shard = {};
  const ResultsFolder folder = claim_for(out, whole.shard);

  std::map<std::string, StudentMarks> everyone;
  std::vector<const ResultsFolder*> with_tables{&folder};
  for (const ResultsFolder& shard : folders) {
    copy_sources(shard, folder);
    const Manifest manifest = shard.manifest().value();
    for (const std::string& id : manifest.students) everyone[id] = carry_over(id, shard, folder);
    with_tables.push_back(&shard);
  }
  whole.students.clear();
  Download download{.strays = whole.strays};
  for (const auto& [id, marks] : everyone) {
    whole.students.push_back(id);
    download.submissions.push_back({marks.student});
  }
  std::optional<Memory> memory = folders.front().memory();
  if (memory) {
    Download remembered = memory->whole_class(whole.scheme);
    download.names = std::move(remembered.names);
    download.added = std::move(remembered.added);
    memory->options.insert(options.begin(), options.end());
  }
  ClassInputs inputs(gradebook, download, whole.scheme, with_tables);
  if (memory) folder.store(*memory);

  Publisher publisher(folder, whole, std::move(inputs));
  for (auto& [id, marks] : everyone) publisher.publish(std::move(marks));
  return publisher.finish();
}

}  // namespace workbook::classroom
