#include "teaching/basis.hpp"

#include <algorithm>
#include <set>

#include "course/answer_files.hpp"
#include "grading/grade.hpp"
#include "process/paths.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "toolchain/sources.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// Of a file whatever its line endings, or of all in a folder. Empty for what cannot be read.
std::string hash_of_path(const fs::path& path) try {
  std::error_code absent;
  if (is_regular_file(path, absent)) return sha256(replace_all(read_file(path), "\r\n", "\n"));
  std::string all;
  for (const fs::path& file : files_below(path)) {
    if (!file.native().ends_with('~'))
      all += file.native().substr(path.native().size()) + hash_of_path(file);
  }
  return all;
} catch (const Error&) {
  return "";
}

std::string hash_of_paths(const Paths& paths) {
  std::string all;
  for (const fs::path& path : paths) all += hash_of_path(path) + "\n";
  return sha256(all);
}

Paths cell_paths(const CellRef& cell, const HashedFiles& further) {
  Paths paths = {cell.spec, cell.hidden, cell.reference, cell.stub, answer_folder(cell.stub)};
  paths.insert(paths.end(), cell.include_dirs.begin(), cell.include_dirs.end());
  for (const std::string& path : further.paths) paths.push_back(cell.folder / path);
  return paths;
}

/// What it reads but for its first source and the course's headers; and the files beside that
/// source which, if they were made, it would read instead of another.
Paths further_inputs(const CompileRequest& request, const CellRef& cell) try {
  const SourceSet sources = gather_sources(request);
  const fs::path& first = request.sources.front();
  Paths paths;
  for (const SourceCopy& file : sources.files) {
    if (file.origin == first) continue;
    const auto holds_it = [&](const fs::path& folder) { return lies_within(file.origin, folder); };
    if (std::ranges::none_of(cell.include_dirs, holds_it)) paths.push_back(file.origin);
    paths.push_back(first.parent_path() / file.origin.filename());
  }
  for (const std::string& name : sources.system_headers)
    paths.push_back(first.parent_path() / name);
  return paths;
} catch (const std::runtime_error&) {  // The check says what is missing.
  return {};
}

std::vector<std::string> relative_to(const fs::path& folder, const Paths& paths) {
  std::set<std::string> names;
  for (const fs::path& path : paths) names.insert(path.lexically_proximate(folder));
  return {names.begin(), names.end()};
}

}  // namespace

bool Basis::has_same_cell(const CellRef& now) const {
  return cell.hash == hash_of_paths(cell_paths(now, cell));
}

bool Basis::has_same_headers(const CellRef& now) const {
  return headers.hash == hash_of_paths(included(now));
}

Paths Basis::included(const CellRef& now) const {
  Paths paths;
  for (const std::string& path : headers.paths) paths.push_back(now.exercise.parent_path() / path);
  return paths;
}

Paths Basis::files(const CellRef& now) const {
  Paths paths = cell_paths(now, cell);
  for (fs::path& path : included(now)) paths.push_back(std::move(path));
  paths.insert(paths.end(), {now.exercise, answer_folder(now.exercise)});
  return paths;
}

std::string exercise_hash(const CellRef& cell) {
  try {
    std::string all = read_text(cell.exercise);
    for (const fs::path& file : files_below(answer_folder(cell.exercise)))
      all += sha256(read_file(file));
    return sha256(all);
  } catch (const Error&) {
    return "";
  }
}

Basis basis_of(const Cell& cell) {
  Basis basis{.source_hash = exercise_hash(cell)};
  Paths own =
      further_inputs({.sources = {cell.reference}, .include_dirs = cell.include_dirs}, cell);
  for (const bool hidden : {false, true}) {
    for (fs::path& file : cell.data_files(hidden)) own.push_back(std::move(file));
  }
  basis.cell.paths = relative_to(cell.folder, own);
  basis.cell.hash = hash_of_paths(cell_paths(cell, basis.cell));
  basis.headers.paths =
      relative_to(cell.exercise.parent_path(),
                  further_inputs(compile_request(cell.gradable().front(), {}), cell));
  basis.headers.hash = hash_of_paths(basis.included(cell));
  return basis;
}

}  // namespace workbook
