// Each source line of a kernel, with its PTX and its SASS under it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "grading/result.hpp"
#include "report/terminal/layout.hpp"

namespace workbook {

/// As `wrapped`, but it also breaks a word that is too long, such as a template's name.
std::string code_line(std::string_view code, Colour colour, const Margin& margin,
                      const Style& style);

/// Each kernel follows a blank line. `texts` are the sources, by the path that lines name.
std::string listings_text(const std::vector<KernelListing>& listings,
                          const std::map<std::string, std::string>& texts, std::size_t indent,
                          const Style& style);

}  // namespace workbook
