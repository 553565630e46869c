// A file as an address, for pages that need no other file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace workbook {

/// `media_type` is such as "image/png".
std::string data_uri(std::string_view media_type, std::string_view bytes);

/// The media type that a picture's name gives it. Empty unless browsers show that kind.
std::string_view picture_type(const std::filesystem::path& name);

}  // namespace workbook
