// Lessons and stubs speak of files and of ./grade. Here they are reworded for a notebook.
#pragma once

#include <filesystem>
#include <string>

#include "course/cell.hpp"

namespace workbook {

/// Markdown that holds its own pictures, and whose links start from `notebook_folder`. A cell
/// without a lesson gets its title and summary.
std::string lesson_for_notebook(const Cell& cell, const std::filesystem::path& notebook_folder);

std::string stub_for_notebook(const std::filesystem::path& stub);

}  // namespace workbook
