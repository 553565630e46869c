#include "sim/memory/definedness.hpp"

#include <algorithm>

namespace workbook::sim {
namespace {

/// Narrow sums make far better vector code than std::count.
std::uint64_t defined_among(const OriginTag* tags, std::uint64_t bytes) {
  constexpr std::uint64_t kStretch = 128;
  std::uint64_t defined = 0;
  for (; bytes >= kStretch; bytes -= kStretch, tags += kStretch) {
    std::uint8_t here = 0;
    for (std::uint64_t i = 0; i < kStretch; ++i) here += tags[i] == kDefined ? 1 : 0;
    defined += here;
  }
  return defined + std::count(tags, tags + bytes, kDefined);
}

}  // namespace

OriginTag* Definedness::make_storage() {
  if (all_defined()) charge.set(bytes_);
  tags_ = make_zeroed<OriginTag>(bytes_);
  if (all_defined()) std::memset(tags_.get(), kDefined, bytes_);
  return tags_.get();
}

std::uint64_t Definedness::count_defined(std::uint64_t offset, std::uint64_t bytes) const {
  if (all_defined()) return bytes;
  return tags_ ? defined_among(&tags_[offset], bytes) : 0;
}

void Definedness::resume_counting(std::uint64_t newly_defined) {
  counts_ = true;
  undefined_ -= newly_defined;
  if (all_defined()) tags_.reset();
}

void Definedness::set(std::uint64_t offset, std::uint64_t bytes, OriginTag tag) {
  if (tag == kDefined && all_defined()) return;
  if (!counts_) {
    std::memset(&tags_[offset], tag, bytes);
    return;
  }
  if (tag == kDefined && bytes == bytes_) {
    if (tags_) std::memset(tags_.get(), kDefined, bytes);
    undefined_ = 0;
    return;
  }
  if (tag == kNeverWritten && !tags_ && none_defined()) return;
  OriginTag* tags = storage() + offset;
  undefined_ += defined_among(tags, bytes);
  if (tag == kDefined) undefined_ -= bytes;
  std::memset(tags, tag, bytes);
}

void Definedness::copy(std::uint64_t offset, const Definedness& from, std::uint64_t from_offset,
                       std::uint64_t bytes) {
  if (from.all_defined() || !from.tags_) return set(offset, bytes, from.at(0));
  OriginTag* tags = storage() + offset;
  undefined_ += defined_among(tags, bytes);
  std::memmove(tags, &from.tags_[from_offset], bytes);
  undefined_ -= defined_among(tags, bytes);
}

std::uint64_t Definedness::run_length(std::uint64_t offset) const {
  if (!tags_) return bytes_ - offset;
  const OriginTag* start = &tags_[offset];
  return std::find_if(start, start + (bytes_ - offset),
                      [=](OriginTag tag) { return tag != *start; }) -
         start;
}

void Definedness::reset() {
  if (tags_) std::memset(tags_.get(), kNeverWritten, bytes_);
  undefined_ = bytes_;
}

}  // namespace workbook::sim
