// What to do about code from an older book, which uses a name that CUDA has since dropped.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// For a compiler's `message` about the source line `code`. Empty if no such name is the cause.
std::string advice_on_dropped_name(std::string_view message, std::string_view code);

}  // namespace workbook
