// The CSV files of a marking.
#pragma once

#include <optional>
#include <string>

#include "classroom/gradebook/class_results.hpp"

namespace workbook::classroom {

/// student, total, max, a column a cell, then a column an assignment.
std::string grades_table(const ClassResults& results);

/// For the import of Canvas's gradebook. Nothing unless the submissions came from Canvas.
std::optional<std::string> canvas_table(const ClassResults& results);

std::string attention_table(const ClassResults& results);
std::string changes_table(const ClassResults& results);

}  // namespace workbook::classroom
