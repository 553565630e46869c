// Colours CUDA source for a terminal.
#pragma once

#include <string>
#include <string_view>

#include "report/terminal/style.hpp"

namespace workbook {

/// Displayable, with no colour that runs on past the end of a line.
std::string highlighted(std::string_view source, const Style& style);

}  // namespace workbook
