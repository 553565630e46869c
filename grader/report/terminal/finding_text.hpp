// How the terminal shows a finding. TerminalPrinter has the fuller forms.
#pragma once

#include <string>

#include "device/finding.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// Its place and its message alone.
std::string finding_in_brief(const Finding& finding, const Style& style);

}  // namespace workbook
