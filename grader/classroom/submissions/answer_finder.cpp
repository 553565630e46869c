#include "classroom/submissions/answer_finder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/submissions/answer_layout.hpp"
#include "classroom/submissions/archive.hpp"
#include "classroom/submissions/naming.hpp"
#include "course/answer_files.hpp"
#include "storage/error.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

constexpr std::size_t kLargestAnswer = std::size_t{1} << 20;
constexpr std::size_t kLargestArchive = std::size_t{64} << 20;
constexpr std::uint64_t kMostUnpacked = std::uint64_t{256} << 20;
/// Each name in an archive counts as this many bytes, which bounds the number of names.
constexpr std::uint64_t kEntryCost = 4096;
constexpr int kDeepestArchive = 3;
constexpr std::size_t kMostSources = 5000, kMostNamed = 4;
/// A header may have any suffix, so small text files of other kinds are kept too.
constexpr std::size_t kLargestOther = std::size_t{256} << 10;
constexpr std::uint64_t kMostOtherBytes = std::uint64_t{32} << 20;

bool has_source_suffix(const std::string& name) {
  const std::string ending = lower_case(std::filesystem::path(name).extension().native());
  return lower_case(name).find(".cu") != std::string::npos || is_source_file(name) ||
         ending == ".h" || ending == ".hpp";
}

bool may_hide_a_source(const std::string& name) {
  constexpr std::string_view kEndings[] = {".ipynb",  ".rar",    ".cu.gz",   ".cu.xz",
                                           ".cu.bz2", ".cu.pdf", ".cu.docx", ".cu.rtf"};
  return std::ranges::any_of(
      kEndings, [&](std::string_view ending) { return lower_case(name).ends_with(ending); });
}

}  // namespace

void AnswerFinder::add(const TreeEntry& entry, const TreePath& path, int depth) {
  if (entry.kind == TreeEntry::Kind::folder || is_junk(path)) return;
  if (entry.kind == TreeEntry::Kind::unreadable_folder) {
    if (unreadable_part_.empty()) unreadable_part_ = "A folder cannot be listed";
    return;
  }
  if (path.empty()) return;
  if (entry.kind == TreeEntry::Kind::file && archive_suffix_length(path.back()) > 0) {
    add_archive(entry, path, depth);
  } else if (may_hide_a_source(path.back())) {
    if (unreadable_part_.empty())
      unreadable_part_ = shown_tree_path(path) + " may hold the answer, and is no source file";
  } else if (has_source_suffix(path.back())) {
    add_source(entry, path);
  } else if (entry.kind == TreeEntry::Kind::file) {
    add_if_text(entry, path);
  }
}

void AnswerFinder::add_source(const TreeEntry& entry, const TreePath& path) {
  if (handed_.files.size() >= kMostSources) {
    unreadable_part_ =
        fmt::format("The submission has more than the limit of {} files", kMostSources);
    return;
  }
  HandedFile& file = handed_.files.emplace_back(HandedFile{path});
  try {
    if (entry.kind != TreeEntry::Kind::file) throw Error("it is a link or a device, not a file");
    spend(kLargestAnswer);
    const std::string content = entry.read(kLargestAnswer);
    unpacked_ -= kLargestAnswer - content.size();
    file.hash = handed_.keep(content);
  } catch (const Error& error) {
    file.problem = error.what();
  }
}

void AnswerFinder::add_if_text(const TreeEntry& entry, const TreePath& path) {
  if (other_bytes_ >= kMostOtherBytes || handed_.files.size() >= kMostSources / 2) return;
  other_bytes_ += kLargestOther;
  try {
    const std::string content = entry.read(kLargestOther);
    other_bytes_ -= kLargestOther - std::max<std::size_t>(content.size(), kEntryCost);
    if (decode_text(content).find('\0') == std::string::npos)
      handed_.files.push_back({path, handed_.keep(content)});
  } catch (const Error&) {  // Too large, or damaged. If it is a header, the compiler will miss it.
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
    unreadable_part_ =
        fmt::format("{} cannot be unpacked: {}", shown_tree_path(path), error.what());
  }
}

void AnswerFinder::spend(std::uint64_t bytes) {
  unpacked_ += bytes;
  if (unpacked_ > kMostUnpacked) {
    throw Error(
        fmt::format("the submission unpacks to more than the limit of {} MB", kMostUnpacked >> 20));
  }
}

AnswerFile AnswerFinder::why_missing(const HandedFiles& handed, const std::string& cell) const {
  if (!unreadable_part_.empty())
    return {.state = AnswerFile::State::unreadable, .problem = unreadable_part_ + "."};
  std::vector<std::string> others;
  for (const HandedFile& file : handed.files) {
    if (lower_case(file.path.back()).find(".cu") == std::string::npos ||
        cell_of_file(file.path.back(), search_->cells.ids) || handed.is_the_workbooks(file))
      continue;
    if (!file.problem.empty()) return unreadable(file);
    const bool is_further = std::ranges::any_of(search_->cells.marked, [&](const Cell& each) {
      return std::ranges::count(each.files, file.path.back()) != 0;
    });
    if (others.size() < kMostNamed && !is_further && !file.path.back().ends_with(".cuh"))
      others.push_back(file.shown());
  }
  const std::string words = fmt::format("The submission has no file named {}.cu.", cell);
  return {.problem =
              others.empty() ? words : fmt::format("{} It has {}.", words, join(others, ", "))};
}

HandedFiles AnswerFinder::sorted() const {
  HandedFiles handed = handed_;
  std::ranges::stable_sort(handed.files, {}, &HandedFile::path);
  return handed;
}

std::vector<HandedFile> AnswerFinder::own_files() const {
  const HandedFiles handed = sorted();
  std::vector<HandedFile> own;
  std::ranges::copy_if(handed.files, std::back_inserter(own),
                       [&](const HandedFile& file) { return !handed.is_the_workbooks(file); });
  return own;
}

std::vector<AnswerFile> AnswerFinder::answers() const {
  const HandedFiles handed = sorted();
  std::vector<AnswerFile> all;
  for (const Cell& cell : search_->cells.marked) {
    const AnswerFile answer = choose_answer(handed, cell, search_->cells);
    all.push_back(answer.state == AnswerFile::State::missing ? why_missing(handed, cell.id)
                                                             : answer);
  }
  return all;
}

}  // namespace workbook::classroom
