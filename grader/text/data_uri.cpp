#include "text/data_uri.hpp"

#include <nettle/base64.h>

#include <cstdint>
#include <utility>

#include "text/strings.hpp"

namespace workbook {

std::string data_uri(std::string_view media_type, std::string_view bytes) {
  std::string encoded(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(encoded.data(), bytes.size(),
                    reinterpret_cast<const std::uint8_t*>(bytes.data()));
  return "data:" + std::string(media_type) + ";base64," + encoded;
}

std::string_view picture_type(const std::filesystem::path& name) {
  const std::string ending = lower_case(name.extension().string());
  constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
      {".gif", "image/gif"}, {".jpeg", "image/jpeg"},   {".jpg", "image/jpeg"},
      {".png", "image/png"}, {".svg", "image/svg+xml"}, {".webp", "image/webp"}};
  for (const auto& [known, type] : kTypes) {
    if (ending == known) return type;
  }
  return "";
}

}  // namespace workbook
