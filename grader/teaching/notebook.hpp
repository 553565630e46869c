// Cells written out as a Jupyter notebook, for the magics of python/cuda_workbook.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "course/cell.hpp"

namespace workbook {

struct NotebookPlan {
  std::string title;
  std::vector<Cell> cells;
  std::filesystem::path folder;  ///< Where it will lie, which its links start from.
  std::filesystem::path course;  ///< For the magics to use; empty to let them find one.
  std::string requirement;       ///< What it installs with pip first; empty for nothing.
};

/// In nbformat 4.5: each lesson, the headers that it names, and its stub. The same plan always
/// gives the same text.
std::string notebook_text(const NotebookPlan& plan);

}  // namespace workbook
