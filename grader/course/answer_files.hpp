// An answer is a file X.cu, and may have further files in the folder X/ beside it. That holds for
// the stub, the exercise, the model answer, and each variant and mistake.
#pragma once

#include <filesystem>
#include <vector>

#include "course/cell.hpp"

namespace workbook {

std::filesystem::path answer_folder(const std::filesystem::path& first_file);

/// The first file, then one for each of `cell.files`: from the answer's folder, unless that is
/// the stub's as it was, else from beside
/// the first file, else from the folder of the answer `base`.
std::vector<std::filesystem::path> answer_files(const Cell& cell,
                                                const std::filesystem::path& first_file,
                                                const std::filesystem::path& base);

/// In order, at any depth, but those whose names start with a dot. None if there is no such folder.
std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder);

/// Whether a compiler takes it as a source, rather than as a header.
bool is_source_file(const std::filesystem::path& name);

}  // namespace workbook
