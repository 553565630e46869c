// Content hashes, for cache keys and for the record of what was graded.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// In lower-case hexadecimal.
std::string sha256(std::string_view content);

}  // namespace workbook
