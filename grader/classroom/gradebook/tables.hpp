// The CSV files of a marking.
#pragma once

#include <string>

#include "classroom/gradebook/class_results.hpp"

namespace workbook::classroom {

/// student, total, max, a column a cell, a column an assignment, and then, where any student has
/// them, a column for each kind of adjustment, and `status`.
std::string grades_table(const ClassResults& results);

std::string attention_table(const ClassResults& results);
std::string changes_table(const ClassResults& results);

}  // namespace workbook::classroom
