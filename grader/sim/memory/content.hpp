// Tells whether a region holds what it once did, and puts that back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/memory/region.hpp"

namespace workbook::sim {

/// Stands for a region's bytes and tags at some time.
struct Content {
  using Hash = std::array<std::uint64_t, 2>;

  /// Without a hash it knows the region only until that is written.
  static Content of(const Region& region, bool hashed);
  bool is_in(const Region& region) const;

  std::uint64_t version = 0;
  std::optional<Hash> hash;
};

/// A copy of a region's bytes and tags.
class Image {
 public:
  explicit Image(const Region& region);

  void restore(Region& region) const;
  static std::uint64_t bytes_for(const Region& region) {
    return region.array.bytes * (region.defined.all_defined() ? 1 : 2);
  }

 private:
  ZeroedBuffer<std::byte> data_;
  Definedness defined_;
  std::uint64_t version_;
};

}  // namespace workbook::sim
