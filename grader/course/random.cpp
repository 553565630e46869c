#include "course/random.hpp"

#include <fmt/core.h>

#include <string>

#include "storage/hash.hpp"

namespace workbook {

std::uint64_t derive_seed(std::uint64_t seed, std::string_view purpose) {
  return std::stoull(sha256(fmt::format("{}/{}", seed, purpose)).substr(0, 16), nullptr, 16);
}

}  // namespace workbook
