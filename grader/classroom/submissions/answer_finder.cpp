#include "classroom/submissions/answer_finder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/submissions/archive.hpp"
#include "classroom/submissions/naming.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

constexpr std::size_t kLargestAnswer = std::size_t{1} << 20;
constexpr std::size_t kLargestArchive = std::size_t{64} << 20;
constexpr std::uint64_t kMostUnpacked = std::uint64_t{256} << 20;
/// Each name in an archive counts as this many bytes, which bounds the number of names.
constexpr std::uint64_t kEntryCost = 4096;
constexpr int kDeepestArchive = 3;
constexpr std::size_t kMostCandidates = 16, kMostNamed = 4;

/// Not an Error, which would be blamed on the submission.
struct CannotKeep : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string shown_path(const TreePath& path) {
  return terminal_safe_line(utf8_prefix(join(path, "/"), 300));
}

/// The same file under exercises/, when `path` is a workbook's solutions/<file>.
TreePath exercise_beside(TreePath path) {
  if (path.size() < 2 || path[path.size() - 2] != "solutions") return {};
  path[path.size() - 2] = "exercises";
  return path;
}

}  // namespace

std::filesystem::path kept_source(const std::filesystem::path& sources, const std::string& hash) {
  return sources / (hash + ".cu");
}

std::string text_hash_of(std::string_view bytes) { return sha256(trim(decode_text(bytes))); }

void AnswerFinder::add(const TreeEntry& entry, const TreePath& path, int depth) {
  if (entry.kind == TreeEntry::Kind::folder || is_junk(path)) return;
  if (entry.kind == TreeEntry::Kind::unreadable_folder) {
    if (unreadable_part_.empty()) unreadable_part_ = "A folder cannot be listed";
    return;
  }
  if (path.empty()) return;
  const std::vector<std::string>& wanted = search_->wanted;
  if (const auto cell = cell_of_file(path.back(), search_->all_cells)) {
    if (std::count(wanted.begin(), wanted.end(), *cell) > 0) add_candidate(entry, path, *cell);
  } else if (entry.kind == TreeEntry::Kind::file && archive_suffix_length(path.back()) > 0) {
    add_archive(entry, path, depth);
  } else if (lower_case(path.back()).find(".cu") != std::string::npos &&
             other_sources_.size() < kMostNamed) {
    other_sources_.push_back(shown_path(path));
  }
}

void AnswerFinder::add_candidate(const TreeEntry& entry, const TreePath& path,
                                 const std::string& cell) {
  std::vector<Candidate>& known = candidates_[cell];
  if (known.size() == kMostCandidates) known.back().problem = "there are too many of that name";
  if (known.size() >= kMostCandidates) return;
  Candidate& candidate = known.emplace_back(Candidate{.path = path});
  std::string content;
  try {
    if (entry.kind != TreeEntry::Kind::file) throw Error("it is a link or a device, not a file");
    content = entry.read(kLargestAnswer);
    spend(content.size());
  } catch (const Error& error) {
    candidate.problem = error.what();
    return;
  }
  candidate.hash = sha256(content);
  candidate.text_hash = text_hash_of(content);
  try {
    update_file(kept_source(search_->sources, candidate.hash), content, 0600);
  } catch (const Error& error) {
    throw CannotKeep(error.what());
  }
}

void AnswerFinder::add_archive(const TreeEntry& entry, const TreePath& path, int depth) {
  try {
    if (depth == kDeepestArchive) {
      throw Error(fmt::format("archives are nested more than {} deep", kDeepestArchive));
    }
    // The limit is charged before reading, since a file that is too large takes that much work too.
    spend(kLargestArchive);
    const std::string bytes = entry.read(kLargestArchive);
    unpacked_ -= kLargestArchive - bytes.size();
    visit_archive_bytes(bytes, [&](const TreeEntry& inner) {
      spend(kEntryCost + std::min(inner.cost_to_pass, kMostUnpacked));
      TreePath inner_path = path;
      inner_path.insert(inner_path.end(), inner.path.begin(), inner.path.end());
      add(inner, inner_path, depth + 1);
    });
  } catch (const Error& error) {
    if (!unreadable_part_.empty()) return;
    unreadable_part_ = fmt::format("{} cannot be unpacked: {}", shown_path(path), error.what());
  }
}

void AnswerFinder::spend(std::uint64_t bytes) {
  unpacked_ += bytes;
  if (unpacked_ > kMostUnpacked) {
    throw Error(
        fmt::format("the submission unpacks to more than the limit of {} MB", kMostUnpacked >> 20));
  }
}

std::vector<AnswerFinder::Candidate> AnswerFinder::candidates(const std::string& cell) const {
  const auto found = candidates_.find(cell);
  if (found == candidates_.end()) return {};
  const std::vector<Candidate>& all = found->second;
  std::vector<Candidate> answers;
  // A whole workbook holds the model answers too, but the student's is the one in exercises/.
  std::copy_if(all.begin(), all.end(), std::back_inserter(answers), [&](const Candidate& one) {
    const TreePath exercise = exercise_beside(one.path);
    return std::none_of(all.begin(), all.end(),
                        [&](const Candidate& other) { return other.path == exercise; });
  });
  std::stable_sort(answers.begin(), answers.end(),
                   [](const Candidate& a, const Candidate& b) { return a.path < b.path; });
  return answers;
}

std::string AnswerFinder::missing_words(const std::string& cell) const {
  std::string words = fmt::format("The submission has no file named {}.cu.", cell);
  if (other_sources_.empty()) return words;
  return fmt::format("{} It has {}.", words, join(other_sources_, ", "));
}

std::vector<AnswerFile> AnswerFinder::answers() const {
  std::vector<AnswerFile> all;
  for (const std::string& cell : search_->wanted) all.push_back(answer(cell));
  return all;
}

AnswerFile AnswerFinder::answer(const std::string& cell) const {
  const std::vector<Candidate> all = candidates(cell);
  if (all.empty() && unreadable_part_.empty()) return {.problem = missing_words(cell)};
  if (all.empty())
    return {.state = AnswerFile::State::unreadable, .problem = unreadable_part_ + "."};

  std::vector<std::string> names;
  bool differ = false;
  for (const Candidate& candidate : all) {
    names.push_back(shown_path(candidate.path));
    differ = differ || candidate.text_hash != all.front().text_hash;
    if (candidate.problem.empty()) continue;
    return {.state = AnswerFile::State::unreadable,
            .problem = fmt::format("{} cannot be read: {}.", names.back(), candidate.problem)};
  }
  if (differ) {
    return {.state = AnswerFile::State::ambiguous,
            .problem = fmt::format("Different files answer this cell: {}.", join(names, ", "))};
  }
  return {.state = AnswerFile::State::found,
          .file = names.front(),
          .source_hash = all.front().hash,
          .text_hash = all.front().text_hash};
}

}  // namespace workbook::classroom
