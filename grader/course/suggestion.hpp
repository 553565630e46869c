// Suggests the nearest known name, for the end of a message about an unknown one.
#pragma once

#include <string>
#include <vector>

namespace workbook {

/// `; did you mean "size"?`, or else the names that there are.
std::string suggestion(const std::string& typed, const std::vector<std::string>& known);

}  // namespace workbook
