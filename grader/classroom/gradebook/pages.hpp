// The web pages of a marking. Each is one file, which needs no network.
#pragma once

#include <string>

#include "classroom/gradebook/class_results.hpp"

namespace workbook::classroom {

/// For the instructor: pass rates, the commonest findings, what needs attention, and all marks.
std::string class_page(const ClassResults& results);

/// `report` is from `student_report`.
std::string student_page(const Report& report, const StudentMarks& marks,
                         const ResultsFolder& folder);

}  // namespace workbook::classroom
