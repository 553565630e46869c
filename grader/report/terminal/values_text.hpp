// A thread's variables, and where a value went bad, for a terminal.
#pragma once

#include <string>
#include <vector>

#include "device/finding.hpp"
#include "report/terminal/layout.hpp"

namespace workbook {

/// As in "i = 5", cut if it is long. A short one is never broken.
std::string assignment_text(const SourceValue& value);

/// Whether it only says that a pointer points to the array of its own name.
bool goes_without_saying(const SourceValue& value);

/// Whole lines; none if the finding has neither values nor origins.
std::string finding_values_text(const Finding& finding, const Style& style);

}  // namespace workbook
