// For each byte of an array, whether it is defined: whether it holds a value that was written.
#pragma once

#include <cstdint>
#include <cstring>

#include "device/memory_budget.hpp"
#include "sim/base/lanes.hpp"
#include "sim/base/zeroed_buffer.hpp"

namespace workbook::sim {

/// Any other tag names where an undefined value that was stored here came from: see origins.hpp.
using OriginTag = std::uint8_t;
constexpr OriginTag kNeverWritten = 0;
constexpr OriginTag kDefined = 0xff;

class Definedness {
 public:
  Definedness() = default;
  explicit Definedness(std::uint64_t bytes) : bytes_(bytes), undefined_(bytes) {}

  bool all_defined() const { return undefined_ == 0; }
  bool none_defined() const { return undefined_ == bytes_; }
  OriginTag at(std::uint64_t offset) const {
    return all_defined() ? kDefined : tags_ ? tags_[offset] : kNeverWritten;
  }
  /// How many bytes from `offset` on have the same tag.
  std::uint64_t run_length(std::uint64_t offset) const;
  /// May be null while all bytes are defined, or none is.
  const OriginTag* view() const { return tags_.get(); }
  bool are_defined(std::uint64_t offset, std::uint64_t bytes) const {
    if (all_defined()) return true;
    // The widest access, and the usual one of a copy.
    if (std::uint64_t halves[2]; bytes == sizeof halves && tags_) {
      std::memcpy(halves, &tags_[offset], sizeof halves);
      return (halves[0] & halves[1]) == UINT64_MAX;
    }
    return count_defined(offset, bytes) == bytes;
  }
  std::uint64_t count_defined(std::uint64_t offset, std::uint64_t bytes) const;

  void set(std::uint64_t offset, std::uint64_t bytes, OriginTag tag);
  void copy(std::uint64_t offset, const Definedness& from, std::uint64_t from_offset,
            std::uint64_t bytes);
  void reset();

  /// Until `resume_counting`, several threads may define bytes at once, each its own. Returns the
  /// tags, or null if all are defined.
  OriginTag* stop_counting() {
    counts_ = false;
    return all_defined() ? nullptr : storage();
  }
  void resume_counting(std::uint64_t newly_defined);

  /// `set` to defined, for an element at `shift` past each lane's offset.
  template <std::uint32_t Bytes>
  void write(const PerLane<std::uint32_t>& offsets, std::uint32_t shift, LaneMask lanes) {
    OriginTag* const tags = storage() + shift;
    std::uint64_t fresh = 0;
    for (const std::uint32_t lane : EachLane{lanes}) {
      std::uint64_t before = 0;
      std::memcpy(&before, tags + offsets[lane], Bytes);
      if (before == 0) {
        std::memset(tags + offsets[lane], kDefined, Bytes);
        fresh += Bytes;
      } else if (before != UINT64_MAX >> (64 - 8 * Bytes)) {
        set(offsets[lane] + shift, Bytes, kDefined);
      }
    }
    if (counts_) undefined_ -= fresh;
  }

  /// `set` to defined, in vector code.
  template <std::uint32_t Bytes>
  void write_run(std::uint32_t offset) {
    if (all_defined()) return;
    OriginTag* const tags = storage() + offset;
    std::uint16_t fresh = 0;
    for (std::uint32_t byte = 0; byte < Bytes; ++byte) fresh += tags[byte] != kDefined ? 1 : 0;
    std::memset(tags, kDefined, Bytes);
    if (counts_) undefined_ -= fresh;
  }

  /// For the tags of an array that was all defined. Others take memory only where its bytes do.
  MemoryCharge charge;

 private:
  OriginTag* storage() { return tags_ ? tags_.get() : make_storage(); }
  OriginTag* make_storage();

  std::uint64_t bytes_ = 0, undefined_ = 0;
  bool counts_ = true;
  ZeroedBuffer<OriginTag> tags_;  // Missing while all bytes are defined, or none is.
};

}  // namespace workbook::sim
