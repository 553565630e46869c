// What a re-mark changed in a student's marks, and why.
#pragma once

#include <string>
#include <vector>

#include "classroom/marking/marks.hpp"

namespace workbook::classroom {

struct Change {
  std::string time, student, cell;
  std::string before, after;  ///< Points, "blank", "not marked", or for an adjustment
                              ///< "none" or "given".
  std::string cause;
};

/// Of the cells whose points or verdict differ, and of the adjustments that differ.
std::vector<Change> changes_between(const Revision& before, const Revision& after);

}  // namespace workbook::classroom
