#include "text/data_uri.hpp"

#include <nettle/base64.h>

#include <cstdint>

namespace workbook {

std::string data_uri(std::string_view media_type, std::string_view bytes) {
  std::string encoded(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(encoded.data(), bytes.size(),
                    reinterpret_cast<const std::uint8_t*>(bytes.data()));
  return "data:" + std::string(media_type) + ";base64," + encoded;
}

}  // namespace workbook
