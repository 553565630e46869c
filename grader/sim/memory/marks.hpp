// For each byte of an array, whether it holds a written value.
#pragma once

#include <cstdint>
#include <cstring>

#include "sim/lanes.hpp"
#include "sim/memory/zeroed_buffer.hpp"

namespace workbook::sim {

/// Any other mark names where an unwritten value that was stored here came from: see origins.hpp.
using Mark = std::uint8_t;
constexpr Mark kNeverWritten = 0;
constexpr Mark kWritten = 0xff;

class Marks {
 public:
  Marks() = default;
  explicit Marks(std::uint64_t bytes) : bytes_(bytes), unwritten_(bytes) {}

  bool all_written() const { return unwritten_ == 0; }
  bool none_written() const { return unwritten_ == bytes_; }
  Mark at(std::uint64_t offset) const {
    return all_written() ? kWritten : marks_ ? marks_[offset] : kNeverWritten;
  }
  /// How many bytes from `offset` on have the same mark.
  std::uint64_t run_length(std::uint64_t offset) const;
  /// Not to be asked when all are written.
  const Mark* view() { return storage(); }

  void set(std::uint64_t offset, std::uint64_t bytes, Mark mark);
  void copy(std::uint64_t offset, const Marks& from, std::uint64_t from_offset,
            std::uint64_t bytes);
  void reset();

  /// `set` to written, for an element at `shift` past each lane's offset.
  template <std::uint32_t Bytes>
  void write(const PerLane<std::uint32_t>& offsets, std::uint32_t shift, LaneMask lanes) {
    Mark* const marks = storage() + shift;
    std::uint64_t fresh = 0;
    for (const std::uint32_t lane : EachLane{lanes}) {
      std::uint64_t before = 0;
      std::memcpy(&before, marks + offsets[lane], Bytes);
      if (before == 0) {
        std::memset(marks + offsets[lane], kWritten, Bytes);
        fresh += Bytes;
      } else if (before != UINT64_MAX >> (64 - 8 * Bytes)) {
        set(offsets[lane] + shift, Bytes, kWritten);
      }
    }
    unwritten_ -= fresh;
  }

  /// `set` to written, in vector code.
  template <std::uint32_t Bytes>
  void write_run(std::uint32_t offset) {
    if (all_written()) return;
    Mark* const marks = storage() + offset;
    std::uint16_t fresh = 0;
    for (std::uint32_t byte = 0; byte < Bytes; ++byte) fresh += marks[byte] != kWritten ? 1 : 0;
    std::memset(marks, kWritten, Bytes);
    unwritten_ -= fresh;
  }

 private:
  Mark* storage() { return marks_ ? marks_.get() : make_storage(); }
  Mark* make_storage();

  std::uint64_t bytes_ = 0, unwritten_ = 0;
  ZeroedBuffer<Mark> marks_;  // Missing while all bytes are written, or none is.
};

}  // namespace workbook::sim
