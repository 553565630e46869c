// Writing a command so that a shell reads back the same words.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// Quotes only where needed. The result is one line, and holds no control codes.
std::string shell_quoted(std::string_view word);

}  // namespace workbook
