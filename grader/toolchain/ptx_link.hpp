// Links relocatable PTX modules into one, as nvlink does for machine code.
#pragma once

#include <string>
#include <vector>

namespace workbook {

/// What stays unresolved, or is defined twice, is left for ptxas
/// to report.
std::string link_ptx(const std::vector<std::string>& modules);

}  // namespace workbook
