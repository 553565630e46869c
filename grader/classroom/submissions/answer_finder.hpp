// Finds, in what one student handed in, the files that answer each cell.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "classroom/submissions/answer_choice.hpp"
#include "classroom/submissions/handed_files.hpp"
#include "course/cell.hpp"

namespace workbook::classroom {

struct AnswerSearch {
  CourseCells cells;
  std::filesystem::path sources;  ///< Where the files found are kept.
};

class AnswerFinder {
 public:
  explicit AnswerFinder(const AnswerSearch& search)
      : search_(&search), handed_{.sources = search.sources} {}

  /// Looks at a file or folder, whose place in the submission is `path`, and into an archive.
  void add(const TreeEntry& entry, const TreePath& path) { add(entry, path, 0); }

  /// One for each marked cell, in order.
  std::vector<AnswerFile> answers() const;
  /// By path, without what came with a whole workbook.
  std::vector<HandedFile> own_files() const;

 private:
  void add(const TreeEntry& entry, const TreePath& path, int depth);
  void add_source(const TreeEntry& entry, const TreePath& path);
  void add_if_text(const TreeEntry& entry, const TreePath& path);
  void add_archive(const TreeEntry& entry, const TreePath& path, int depth);
  HandedFiles sorted() const;
  void spend(std::uint64_t bytes);
  AnswerFile why_missing(const HandedFiles& handed, const std::string& cell) const;

  const AnswerSearch* search_;
  HandedFiles handed_;
  std::string unreadable_part_;  ///< The first, which may hold a missing answer.
  std::uint64_t unpacked_ = 0, other_bytes_ = 0;
};

}  // namespace workbook::classroom
