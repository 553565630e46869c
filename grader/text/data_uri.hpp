// A file as an address, for pages that need no other file.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// `media_type` is such as "image/png".
std::string data_uri(std::string_view media_type, std::string_view bytes);

}  // namespace workbook
