#include "sim/memory/content.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace workbook::sim {
namespace {

Content::Hash hash_of(const Region& region) {
  auto& known = region.annotations.get<Content>();
  if (known.hash && known.version == region.version && !region.shared_with_host) return *known.hash;
  const Definedness& defined = region.defined;
  const std::uint64_t bytes = region.array.bytes;
  const bool is_uniform = defined.all_defined() || defined.view() == nullptr;
  const XXH128_hash_t hash = XXH3_128bits_withSeed(
      region.data, bytes, is_uniform ? defined.at(0) : XXH3_64bits(defined.view(), bytes));
  known.version = region.version;
  return known.hash.emplace(Content::Hash{hash.low64, hash.high64});
}

}  // namespace

Content Content::of(const Region& region, bool hashed) {
  return {region.version, hashed ? std::optional(hash_of(region)) : std::nullopt};
}

bool Content::is_in(const Region& region) const {
  return (version == region.version && !region.shared_with_host) ||
         (hash && *hash == hash_of(region));
}

Image::Image(const Region& region)
    : data_(make_zeroed<std::byte>(region.array.bytes)),
      defined_(region.array.bytes),
      version_(region.version) {
  std::copy_n(region.data, region.array.bytes, data_.get());
  defined_.copy(0, region.defined, 0, region.array.bytes);
}

void Image::restore(Region& region) const {
  region.touch(0, region.array.bytes);
  std::copy_n(data_.get(), region.array.bytes, region.data);
  region.defined.copy(0, defined_, 0, region.array.bytes);
  region.version = version_;
}

}  // namespace workbook::sim
