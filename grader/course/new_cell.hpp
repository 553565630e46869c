// Makes the files of a new cell, and of its course if that is new too.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/cell.hpp"

namespace workbook {

/// A copy of `original`, or else a small example. Returns the files made. Throws Error, having
/// written nothing, rather than replace a file.
std::vector<std::filesystem::path> create_cell(const std::filesystem::path& root,
                                               const std::string& id,
                                               const std::optional<CellRef>& original);

}  // namespace workbook
