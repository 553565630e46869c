// The text files of one submission, among which answers and their headers are looked for.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "classroom/submissions/file_tree.hpp"

namespace workbook::classroom {

struct HandedFile {
  TreePath path;
  std::string hash;     ///< By which its bytes are kept.
  std::string problem;  ///< Why it cannot be read, if so.

  std::string shown() const;
};

struct HandedFiles {
  std::vector<HandedFile> files;  ///< By path.
  std::filesystem::path sources;

  std::string text_of(const HandedFile& file) const;
  /// Returns the hash. Throws std::runtime_error: an Error would be blamed on the submission.
  std::string keep(std::string_view bytes) const;
  const HandedFile* at(const TreePath& path) const;

  /// Those that may be the file `name` once a platform has dropped its folders or marked it as a
  /// repeat, in any letter case: those that agree with most of `name`, and of these the nearest to
  /// `from`. Those that `is_out` are passed over.
  std::vector<const HandedFile*> like(
      const std::string& name, const TreePath& from,
      const std::function<bool(const HandedFile&)>& is_out = {}) const;
  bool has_folder(const TreePath& folder) const;
  /// Whether it came with a whole workbook, and is none of the student's work.
  bool is_the_workbooks(const HandedFile& file) const;
};

std::string shown_tree_path(const TreePath& path);

}  // namespace workbook::classroom
