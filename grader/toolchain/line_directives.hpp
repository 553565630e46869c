// Keeps a source from renumbering its own lines.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// With each `#line` and each line marker (`# 12 "name"`) left out, but not its newlines. The
/// compiler's messages and line tables then name the lines that the student sees.
std::string without_line_directives(std::string_view source);

}  // namespace workbook
