// Rewrites parts of a text, such as the tokens that a lexer found in it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace workbook {

struct Edit {
  std::string_view part;  ///< A view into the text. An empty one marks where to insert.
  std::string replacement;
};

/// The edits are in the order of the text, and do not overlap.
std::string edited(std::string_view text, const std::vector<Edit>& edits);

}  // namespace workbook
