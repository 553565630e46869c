// Finds, in what one student handed in, the file that answers each cell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/submissions/file_tree.hpp"

namespace workbook::classroom {

struct AnswerFile {
  enum class State { found, missing, ambiguous, unreadable };
  State state = State::missing;
  std::string file;         ///< Within the submission.
  std::string source_hash;  ///< Of the file's bytes.
  std::string text_hash;    ///< Of its text, however it was saved.
  std::string problem;      ///< A sentence for the student and the instructor, unless found.

  bool operator==(const AnswerFile&) const = default;
};

struct AnswerSearch {
  std::vector<std::string> wanted;     ///< The ids of the cells to mark.
  std::vector<std::string> all_cells;  ///< So that scan-2.cu is not taken for a repeat of scan.cu.
  std::filesystem::path sources;       ///< Where the files found are kept.
};

/// Where the folder `sources` keeps the file with this hash.
std::filesystem::path kept_source(const std::filesystem::path& sources, const std::string& hash);

/// The same for two files that differ only in encoding, line ends and blank ends.
std::string text_hash_of(std::string_view bytes);

class AnswerFinder {
 public:
  explicit AnswerFinder(const AnswerSearch& search) : search_(&search) {}

  /// Looks at a file or folder, whose place in the submission is `path`, and into an archive.
  void add(const TreeEntry& entry, const TreePath& path) { add(entry, path, 0); }

  /// One for each wanted cell, in order.
  std::vector<AnswerFile> answers() const;

 private:
  struct Candidate {
    TreePath path;
    std::string hash, text_hash, problem;
  };

  void add(const TreeEntry& entry, const TreePath& path, int depth);
  void add_candidate(const TreeEntry& entry, const TreePath& path, const std::string& cell);
  void add_archive(const TreeEntry& entry, const TreePath& path, int depth);
  AnswerFile answer(const std::string& cell) const;
  void spend(std::uint64_t bytes);
  std::vector<Candidate> candidates(const std::string& cell) const;
  std::string missing_words(const std::string& cell) const;

  const AnswerSearch* search_;
  std::map<std::string, std::vector<Candidate>> candidates_;
  std::vector<std::string> other_sources_;  ///< A few, to name when an answer is missing.
  std::string unreadable_part_;             ///< The first, which may hold a missing answer.
  std::uint64_t unpacked_ = 0;
};

}  // namespace workbook::classroom
