#include "storage/hash.hpp"

#include <fmt/core.h>
#include <nettle/sha2.h>

#include <cstdint>

namespace workbook {
namespace {

constexpr std::string_view kBeforeOwnHash = R"({"sha256": ")", kAfterOwnHash = "\",";

}  // namespace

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

std::string with_own_hash(std::string_view json) {
  json.remove_prefix(1);
  return fmt::format("{}{}{}{}", kBeforeOwnHash, sha256(json), kAfterOwnHash, json);
}

bool breaks_own_hash(std::string_view json) {
  constexpr std::size_t kDigits = std::size_t{2} * SHA256_DIGEST_SIZE;
  constexpr std::size_t kRest = kBeforeOwnHash.size() + kDigits + kAfterOwnHash.size();
  if (!json.starts_with(kBeforeOwnHash)) return false;
  return json.size() < kRest ||
         json.substr(kBeforeOwnHash.size(), kDigits) != sha256(json.substr(kRest));
}

}  // namespace workbook
