// From what a student's cells earned to the final mark: parts marked by hand, lateness and bonuses.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/marking/adjustments.hpp"

namespace workbook::classroom {

/// How a student's work reached the marking.
enum class Arrival {
  in_download,
  added,          ///< Some of it came later, by --add.
  absent,         ///< Nothing came, and that earns 0.
  absent_blank,   ///< Nothing came, and the instructor decides.
  not_downloaded  ///< The platform has work that the download lacks.
};

/// Sets `marks.adjustments`, once the overrides are applied. `circumstances` are by column.
/// Returns what the instructor should look at.
std::vector<AttentionItem> adjust_marks(StudentMarks& marks, const Scheme& scheme, Arrival arrival,
                                        std::map<std::string, Circumstances> circumstances);

}  // namespace workbook::classroom
