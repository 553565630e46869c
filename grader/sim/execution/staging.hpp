// Bytes on their way from memory or registers to another such place, with which are undefined.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <vector>

#include "sim/execution/memory_access.hpp"
#include "sim/execution/undefined_flow.hpp"

namespace workbook::sim {

class Staging {
 public:
  /// This thread's own, holding so many zeros. It lasts until the next call.
  static Staging& fresh(std::size_t bytes) {
    static thread_local Staging staging;
    staging.bytes_.assign(bytes, std::byte{});
    staging.origins_.clear();
    return staging;
  }

  std::byte* data() { return bytes_.data(); }
  std::size_t size() const { return bytes_.size(); }
  bool any_undefined() const { return !origins_.empty(); }
  /// Of up to 8 bytes.
  UndefinedBits undefined(std::size_t at, std::uint32_t bytes) const;
  void set_undefined(std::size_t at, std::uint32_t bytes, UndefinedBits value);
  void swap(std::size_t first, std::size_t second, std::uint32_t bytes);

  // These move bytes. Announcing the access is for the caller.
  void take(const Issuer& by, Place from, std::size_t at, std::uint32_t bytes) {
    copy_bytes(data() + at, from.region.data + from.offset, bytes);
    if (!from.region.defined.are_defined(from.offset, bytes)) [[unlikely]]
      take_undefined(by, from, at, bytes);
  }
  /// Each lane of `footprint` has its bytes at `first + lane * step`.
  void take(const Issuer& by, const Footprint& footprint, std::uint32_t bytes, std::size_t first,
            std::size_t step) {
    for (const std::uint32_t lane : EachLane{footprint.lanes}) {
      take(by, {*footprint.region, footprint.offsets[lane], lane}, first + lane * step, bytes);
    }
  }
  /// Returns the lanes that stored the value that was there.
  LaneMask give(Checks& checks, const Issuer& by, const Footprint& footprint, std::uint32_t bytes,
                std::size_t first, std::size_t step);

 private:
  /// The usual size is a constant, and so needs no call.
  static void copy_bytes(std::byte* to, const std::byte* from, std::uint32_t bytes) {
    bytes == event::kChunkBytes ? std::memcpy(to, from, event::kChunkBytes)
                                : std::memcpy(to, from, bytes);
  }
  [[gnu::noinline]] void take_undefined(const Issuer& by, Place from, std::size_t at,
                                        std::uint32_t bytes);

  std::vector<std::byte> bytes_;
  std::vector<OriginTag> origins_;  // Empty while all are defined.
};

}  // namespace workbook::sim
