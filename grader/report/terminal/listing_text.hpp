// Each source line of a kernel, with its PTX and its SASS under it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grading/result.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// Each kernel follows a blank line. `texts` are the sources, by the path that lines name.
std::string listings_text(const std::vector<KernelListing>& listings,
                          const std::map<std::string, std::string>& texts, std::size_t indent,
                          const Style& style);

}  // namespace workbook
