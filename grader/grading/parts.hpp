// Joins the results of a cell's entries into the cell's, with the parts of its mark.
#pragma once

#include <vector>

#include "course/cell.hpp"
#include "grading/result.hpp"

namespace workbook {

struct GradedEntry {
  const Cell* cell = nullptr;
  CellResult result;
};

/// Fills in the verdict, points, findings, cases and parts. Where `one_case` was run, it stands for
/// the whole cell. A mark for time waits, if its entry passed every case.
void join_entries(std::vector<GradedEntry> entries, bool one_case, CellResult& whole);

}  // namespace workbook
