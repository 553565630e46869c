// A source file's words and signs, without its comments and spacing.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace workbook {

/// A name or number is one token, and so is a literal with its quotes. Any other sign stands alone.
std::vector<std::string> source_tokens(std::string_view source);

}  // namespace workbook
