// The end of a message about an unknown name.
#pragma once

#include <string>
#include <vector>

namespace workbook {

/// `; did you mean "size"?`, or else the names that there are.
std::string suggestion(const std::string& typed, const std::vector<std::string>& known);

}  // namespace workbook
