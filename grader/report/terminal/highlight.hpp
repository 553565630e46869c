// Colours CUDA source for a terminal.
#pragma once

#include <string>
#include <string_view>

#include "report/terminal/layout.hpp"

namespace workbook {

std::vector<Span> code_spans(std::string_view source);

/// Displayable, with no colour that runs on past the end of a line.
std::string highlighted(std::string_view source, const Style& style);

}  // namespace workbook
