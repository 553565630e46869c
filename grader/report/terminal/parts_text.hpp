// The parts of a cell's mark, as a table.
#pragma once

#include <string>
#include <vector>

#include "grading/result.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// Empty when there are none.
std::string parts_text(const std::vector<Part>& parts, const Style& style);

}  // namespace workbook
