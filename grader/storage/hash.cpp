#include "storage/hash.hpp"

#include <fmt/core.h>
#include <nettle/sha2.h>

#include <cstdint>

namespace workbook {

std::string sha256(std::string_view content) {
  sha256_ctx context{};
  sha256_init(&context);
  sha256_update(&context, content.size(), reinterpret_cast<const std::uint8_t*>(content.data()));
  std::uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_digest(&context, sizeof digest, digest);
  std::string hex;
  for (const std::uint8_t byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
}

}  // namespace workbook
