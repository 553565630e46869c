#include "course/answer_files.hpp"

#include <algorithm>

#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook {

std::filesystem::path answer_folder(const std::filesystem::path& first_file) {
  return std::filesystem::path(first_file).replace_extension();
}

std::vector<std::filesystem::path> answer_files(const Cell& cell,
                                                const std::filesystem::path& first_file,
                                                const std::filesystem::path& base) {
  std::vector<std::filesystem::path> files = {first_file};
  for (const std::string& name : cell.files) {
    std::error_code absent;
    std::filesystem::path file = answer_folder(first_file) / name;
    const std::filesystem::path beside = first_file.parent_path() / name,
                                stub = answer_folder(cell.stub) / name;
    const bool is_own = is_regular_file(file, absent);
    if (is_regular_file(beside, absent) && beside != first_file && first_file != cell.stub &&
        (!is_own || read_text(file) == read_text(stub))) {
      file = beside;
    } else if (!is_own) {
      file = answer_folder(base) / name;
    }
    files.push_back(std::move(file));
  }
  return files;
}

std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code problem;
  for (std::filesystem::recursive_directory_iterator next(folder, problem), end;
       !problem && next != end; next.increment(problem)) {
    std::error_code gone;
    if (next->is_regular_file(gone) && !next->path().filename().string().starts_with('.'))
      files.push_back(next->path());
  }
  std::ranges::sort(files);
  return files;
}

bool is_source_file(const std::filesystem::path& name) {
  const std::string ending = lower_case(name.extension().native());
  return ending == ".cu" || ending == ".cpp" || ending == ".cc" || ending == ".cxx" ||
         ending == ".c";
}

}  // namespace workbook
