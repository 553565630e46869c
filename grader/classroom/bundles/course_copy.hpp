// A copy of some of a course's cells that stands alone: stock cells become its own.
#pragma once

#include <vector>

#include "classroom/bundles/bundle.hpp"
#include "course/course.hpp"

namespace workbook::classroom {

enum class HiddenCases { left_out, included };

/// The folder cells/. It takes only the files that a cell is known to need, so that no note, backup
/// or hidden case's data goes with them, and only the assignments whose cells are all there.
Bundle copy_of_cells(const Course& course, const std::vector<Cell>& cells, HiddenCases hidden);

}  // namespace workbook::classroom
