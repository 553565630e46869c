// Grades the model answers as a student's would be, before any student's.
#pragma once

#include <vector>

#include "classroom/marking/examiner.hpp"

namespace workbook::classroom {

/// Throws Error, with the report, if one does not pass or its reference fails. A failure of
/// the machine is left for the students' files to meet.
void require_models_to_pass(const MarkingSettings& settings, const std::vector<const Cell*>& cells,
                            unsigned at_once);

}  // namespace workbook::classroom
