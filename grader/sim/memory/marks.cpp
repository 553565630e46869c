#include "sim/memory/marks.hpp"

#include <algorithm>

namespace workbook::sim {
namespace {

/// Narrow sums make far better vector code than std::count.
std::uint64_t count_written(const Mark* marks, std::uint64_t bytes) {
  constexpr std::uint64_t kStretch = 128;
  std::uint64_t written = 0;
  for (; bytes >= kStretch; bytes -= kStretch, marks += kStretch) {
    std::uint8_t here = 0;
    for (std::uint64_t i = 0; i < kStretch; ++i) here += marks[i] == kWritten ? 1 : 0;
    written += here;
  }
  return written + std::count(marks, marks + bytes, kWritten);
}

}  // namespace

Mark* Marks::make_storage() {
  marks_ = make_zeroed<Mark>(bytes_);
  if (all_written()) std::memset(marks_.get(), kWritten, bytes_);
  return marks_.get();
}

void Marks::set(std::uint64_t offset, std::uint64_t bytes, Mark mark) {
  if (mark == kWritten && all_written()) return;
  if (mark == kWritten && bytes == bytes_) {
    if (marks_) std::memset(marks_.get(), kWritten, bytes);
    unwritten_ = 0;
    return;
  }
  Mark* marks = storage() + offset;
  unwritten_ += count_written(marks, bytes);
  if (mark == kWritten) unwritten_ -= bytes;
  std::memset(marks, mark, bytes);
}

void Marks::copy(std::uint64_t offset, const Marks& from, std::uint64_t from_offset,
                 std::uint64_t bytes) {
  if (from.all_written() || !from.marks_) return set(offset, bytes, from.at(0));
  Mark* marks = storage() + offset;
  unwritten_ += count_written(marks, bytes);
  std::memmove(marks, &from.marks_[from_offset], bytes);
  unwritten_ -= count_written(marks, bytes);
}

std::uint64_t Marks::run_length(std::uint64_t offset) const {
  if (!marks_) return bytes_ - offset;
  const Mark* start = &marks_[offset];
  return std::find_if(start, start + (bytes_ - offset), [=](Mark mark) { return mark != *start; }) -
         start;
}

void Marks::reset() {
  if (marks_) std::memset(marks_.get(), kNeverWritten, bytes_);
  unwritten_ = bytes_;
}

}  // namespace workbook::sim
