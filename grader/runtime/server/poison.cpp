#include "runtime/server/poison.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace workbook::runtime {
namespace {

constexpr std::uint64_t kWordBytes = sizeof kPoison;
static_assert(kPoison == kUnwrittenWord, "a download must stay unwritten when it goes back up");

bool holds_poison(std::span<const std::byte> bytes, std::uint64_t offset) {
  if (offset + kWordBytes > bytes.size()) return false;
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], kWordBytes);
  return word == kPoison;
}

}  // namespace

std::vector<ByteRange> poisoned_ranges(std::span<const std::byte> bytes, Address address) {
  // In much random data, a single word does equal the poison now and then.
  constexpr std::uint64_t kLittleData = 16 << 10;
  const std::uint64_t shortest = bytes.size() <= kLittleData ? kWordBytes : 2 * kWordBytes;
  std::vector<ByteRange> ranges;
  for (std::uint64_t at = -address % kWordBytes; at < bytes.size(); at += kWordBytes) {
    // memchr passes over most words at once.
    const void* found = std::memchr(&bytes[at], kPoison & UINT8_MAX, bytes.size() - at);
    if (found == nullptr) break;
    at += (static_cast<const std::byte*>(found) - &bytes[at]) / kWordBytes * kWordBytes;
    const std::uint64_t first = at;
    while (holds_poison(bytes, at)) at += kWordBytes;
    // Written bytes may end inside the first word, and happen to match. Its last byte still makes
    // any value of four bytes there unwritten.
    if (at - first >= shortest) ranges.push_back({address + first + kWordBytes - 1, address + at});
  }
  return ranges;
}

void PoisonedMemory::add(Address start, std::span<std::byte> storage) {
  const std::uint64_t bytes =
      std::min<std::uint64_t>(storage.size(), kMostPoisonedBytes) / kWordBytes * kWordBytes;
  if (bytes == 0) return;
  for (std::uint64_t at = 0; at < bytes; at += kWordBytes)
    std::memcpy(&storage[at], &kPoison, kWordBytes);
  device_.set_written(start, bytes, false);
  allocations_[start] = {storage, {{start, start + bytes}}};
}

void PoisonedMemory::refresh(Address start) {
  // Memory that stays unwritten is scanned before every launch. Past these bounds it counts as
  // written, which can hide a bug and cannot invent one.
  constexpr std::uint64_t kMostScannedBytes = 256 << 20, kCostOfAScan = 64 << 10,
                          kMostRanges = 1 << 16;
  const auto found = allocations_.find(start);
  if (found == allocations_.end()) return;
  Tracked& tracked = found->second;
  tracked.scanned_bytes += kCostOfAScan;
  const auto set_written = [&](Address from, Address to) {
    if (from < to) device_.set_written(from, to - from, true);
  };
  for (const ByteRange& before : std::exchange(tracked.unwritten, {})) {
    const Address first_word = before.start / kWordBytes * kWordBytes;
    const auto bytes = tracked.storage.subspan(first_word - start, before.end - first_word);
    std::vector<ByteRange> now;
    if (tracked.scanned_bytes < kMostScannedBytes) now = poisoned_ranges(bytes, first_word);
    tracked.scanned_bytes += bytes.size();
    now.resize(std::min(now.size(), kMostRanges - tracked.unwritten.size()));
    Address next = before.start;
    for (const ByteRange& range : now) {
      set_written(std::exchange(next, range.end), range.start);
      tracked.unwritten.push_back(range);
    }
    set_written(next, before.end);
  }
  if (tracked.unwritten.empty()) allocations_.erase(found);
}

void PoisonedMemory::refresh_all() {
  for (auto next = allocations_.begin(); next != allocations_.end();) refresh((next++)->first);
}

}  // namespace workbook::runtime
