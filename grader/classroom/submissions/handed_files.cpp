#include "classroom/submissions/handed_files.hpp"

#include <algorithm>
#include <stdexcept>

#include "classroom/submissions/answer_file.hpp"
#include "classroom/submissions/naming.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {

std::string shown_tree_path(const TreePath& path) {
  return terminal_safe_line(utf8_prefix(join(path, "/"), 300));
}

std::string HandedFile::shown() const { return shown_tree_path(path); }

std::string HandedFiles::text_of(const HandedFile& file) const {
  return file.hash.empty() ? "" : read_text(kept_source(sources, file.hash));
}

std::string HandedFiles::keep(std::string_view bytes) const {
  std::string hash = sha256(bytes);
  try {
    update_file(kept_source(sources, hash), bytes, 0600);
  } catch (const Error& error) {
    throw std::runtime_error(error.what());
  }
  return hash;
}

const HandedFile* HandedFiles::at(const TreePath& path) const {
  const auto found = std::ranges::lower_bound(files, path, {}, &HandedFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

std::vector<const HandedFile*> HandedFiles::like(
    const std::string& name, const TreePath& from,
    const std::function<bool(const HandedFile&)>& is_out) const {
  const TreePath wanted = split(lower_case(name), '/');
  std::vector<const HandedFile*> best;
  std::pair<std::ptrdiff_t, std::ptrdiff_t> best_fit;
  for (const HandedFile& file : files) {
    if (!is_upload_of(file.path.back(), wanted.back()) || is_the_workbooks(file) ||
        (is_out && is_out(file)))
      continue;
    const auto same_folder = [](const std::string& a, const std::string& b) {
      return lower_case(a) == b;
    };
    const std::pair fit(std::mismatch(file.path.rbegin() + 1, file.path.rend(), wanted.rbegin() + 1,
                                      wanted.rend(), same_folder)
                                .first -
                            file.path.rbegin(),
                        std::ranges::mismatch(file.path, from).in1 - file.path.begin());
    if (fit > best_fit) best.clear();
    if (fit >= best_fit) best.push_back(&file);
    best_fit = std::max(best_fit, fit);
  }
  return best;
}

bool HandedFiles::has_folder(const TreePath& folder) const {
  const auto next = std::ranges::upper_bound(files, folder, {}, &HandedFile::path);
  return next != files.end() && std::ranges::mismatch(folder, next->path).in1 == folder.end();
}

bool HandedFiles::is_the_workbooks(const HandedFile& file) const {
  constexpr std::string_view kFolders[] = {"cells", "solutions", "grader", "examples"};
  for (auto folder = file.path.begin(); folder + 1 < file.path.end(); ++folder) {
    if (std::ranges::count(kFolders, *folder) == 0) continue;
    const auto beside = [&](const TreePath& names) {
      TreePath path(file.path.begin(), folder);
      path.insert(path.end(), names.begin(), names.end());
      return path;
    };
    if (has_folder(beside({"exercises"})) || at(beside({"cells", "course.yaml"})) != nullptr)
      return true;
  }
  return false;
}

}  // namespace workbook::classroom
