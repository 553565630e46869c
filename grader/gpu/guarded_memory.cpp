#include "gpu/guarded_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace workbook::gpu {
namespace {

// Each word is a NaN as a float and as a double's upper half, and arithmetic changes its bits.
constexpr std::uint32_t kPoisonWord = 0x7FF57FF5;
// The low half differs between allocations, or a copy from one zone to another would not show.
constexpr std::uint32_t kGuardWord = 0x7FF40000;
constexpr std::uint64_t kWordBytes = sizeof kPoisonWord;

constexpr std::uint64_t kGuardBytes = 256 << 10;
constexpr std::uint64_t kStartAlignment = 64 << 10;  // The largest page that a host may have.

char byte_of(std::uint32_t word, DevicePointer address) {
  return static_cast<char>(word >> (8 * (address % kWordBytes)));
}

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::int64_t element_size(const Array& array) {
  return array.element_bytes != 0 ? array.element_bytes : kWordBytes;
}

Finding overflow_finding(const Array& array, const std::vector<std::int64_t>& elements) {
  const std::string name = array.name.empty() ? "an allocation" : array.name;
  const std::uint64_t length = array.bytes / element_size(array);
  return {.kind = FindingKind::out_of_bounds,
          .message = fmt::format("out-of-bounds write of {0}[{1}]; {0} has {2} element{3}", name,
                                 elements.front(), length, length == 1 ? "" : "s"),
          .element = ArrayElement{name, elements.front(), length},
          .count = elements.size()};
}

}  // namespace

std::optional<DevicePointer> GuardedMemory::allocate(std::uint64_t bytes, const std::string& name,
                                                     std::uint32_t element_bytes) {
  if (bytes > worker_.card().memory_bytes) return std::nullopt;
  const Message mapped =
      worker_.attempt(Operation::map, {bytes + 2 * kGuardBytes + kStartAlignment});
  if (mapped.status == Status::out_of_memory || worker_.ended()) return std::nullopt;
  expect_success(mapped);

  // The array lies at the end of its mapping, so that an overflow past the guard zone faults.
  const DevicePointer first = mapped.values[0], end = first + mapped.values[1];
  const DevicePointer start = (end - kGuardBytes - bytes) / kStartAlignment * kStartAlignment;
  const std::uint32_t guard_word = kGuardWord + ++allocated_ * 0x0101 % 0x10000;
  // Without gaps, the driver uses freed addresses again.
  if (!worker_.card().unmapped_gaps) {
    std::erase_if(
        pieces_, [&](const auto& old) { return old.second.first < end && first < old.second.end; });
  }
  worker_.ask(Operation::poison, {first, guard_word, (end - first) / kWordBytes});
  if (bytes >= kWordBytes) worker_.ask(Operation::poison, {start, kPoisonWord, bytes / kWordBytes});
  const Array array{name, MemorySpace::global, start, bytes, element_bytes};
  pieces_[start] = {{array}, first, end, guard_word};
  return start;
}

void GuardedMemory::add_variable(const Array& variable) {
  pieces_[variable.address] = {
      {.array = variable, .variable = true}, variable.address, variable.address + variable.bytes};
}

void GuardedMemory::release(DevicePointer start) {
  Piece& piece = pieces_.at(start);
  const auto storage = std::exchange(piece.host_storage, std::nullopt);
  if (piece.allocation.variable) {
    if (storage) write(start, *storage);
    return;
  }
  worker_.ask(Operation::unmap, {piece.first});
  piece.allocation.freed = true;
}

std::optional<Allocation> GuardedMemory::find(DevicePointer address) const {
  const auto after = pieces_.upper_bound(address);
  if (after != pieces_.end() && address >= after->second.first) return after->second.allocation;
  if (after != pieces_.begin() && address <= std::prev(after)->second.end) {
    return std::prev(after)->second.allocation;
  }
  return std::nullopt;
}

void GuardedMemory::write(DevicePointer to, std::span<const std::byte> from) {
  if (!from.empty()) worker_.ask(Operation::write, {to}, as_text(from));
}

void GuardedMemory::read(std::span<std::byte> to, DevicePointer from) {
  if (to.empty()) return;
  if (worker_.ended()) {
    for (std::byte& byte : to) byte = static_cast<std::byte>(byte_of(kPoisonWord, from++));
    return;
  }
  std::memcpy(to.data(), worker_.ask(Operation::read, {from, to.size()}).payload.data(), to.size());
}

void GuardedMemory::share_with_host(DevicePointer start, std::span<std::byte> storage) {
  Piece& piece = pieces_.at(start);
  piece.host_storage = storage.first(piece.allocation.array.bytes);
  read(*piece.host_storage, start);
}

void GuardedMemory::fetch_from_host() {
  for (const auto& [start, piece] : pieces_) {
    if (piece.host_storage) write(start, *piece.host_storage);
  }
}

std::vector<DevicePointer> GuardedMemory::return_to_host() {
  std::vector<DevicePointer> changed;
  for (const auto& [start, piece] : pieces_) {
    if (!piece.host_storage || worker_.ended()) continue;
    const std::string now = inspect(start, piece.host_storage->size());
    if (now == as_text(*piece.host_storage)) continue;
    std::memcpy(piece.host_storage->data(), now.data(), now.size());
    changed.push_back(start);
  }
  return changed;
}

std::vector<Finding> GuardedMemory::broken_guards() {
  std::vector<Finding> findings;
  for (const auto& [start, piece] : pieces_) {
    if (piece.allocation.freed || piece.allocation.variable) continue;
    const Array& array = piece.allocation.array;
    auto elements = overwritten_elements(piece, start + array.bytes, piece.end);
    const auto before = overwritten_elements(piece, start - kGuardBytes, start);
    elements.insert(elements.end(), before.rbegin(), before.rend());
    if (!elements.empty()) findings.push_back(overflow_finding(array, elements));
  }
  return findings;
}

/// In order. The zone is mended, so that one store is one finding.
std::vector<std::int64_t> GuardedMemory::overwritten_elements(const Piece& piece,
                                                              DevicePointer from,
                                                              DevicePointer to) {
  const Array& array = piece.allocation.array;
  const std::int64_t size = element_size(array);
  std::string zone = inspect(from, to - from);
  const auto intact = [&](std::size_t i) { return zone[i] == byte_of(piece.guard_word, from + i); };
  // A zone that repeats itself every word is intact if its first word is.
  if (zone.empty() || (intact(0) && intact(1) && intact(2) && intact(3) &&
                       std::memcmp(&zone[0], &zone[kWordBytes], zone.size() - kWordBytes) == 0)) {
    return {};
  }
  std::vector<std::int64_t> elements;
  for (std::size_t i = 0; i < zone.size(); ++i) {
    if (intact(i)) continue;
    zone[i] = byte_of(piece.guard_word, from + i);
    const auto offset = static_cast<std::int64_t>(from + i - array.address);
    const std::int64_t element = (offset < 0 ? offset - size + 1 : offset) / size;
    if (elements.empty() || elements.back() != element) elements.push_back(element);
  }
  worker_.ask(Operation::write, {from}, zone);
  return elements;
}

std::vector<UnwrittenRange> GuardedMemory::unwritten(DevicePointer start) {
  const Piece& piece = pieces_.at(start);
  if (piece.host_storage) return {};
  // Whole words only: a lone byte that looks like poison may well be an answer.
  const std::string content = inspect(start, piece.allocation.array.bytes);
  std::vector<UnwrittenRange> ranges;
  for (std::uint64_t at = 0; at + kWordBytes <= content.size(); at += kWordBytes) {
    if (std::memcmp(&content[at], &kPoisonWord, kWordBytes) != 0) continue;
    if (ranges.empty() || ranges.back().offset + ranges.back().bytes != at) ranges.push_back({at});
    ranges.back().bytes += kWordBytes;
  }
  return ranges;
}

std::string GuardedMemory::inspect(DevicePointer from, std::uint64_t bytes) {
  return bytes == 0 ? std::string() : worker_.ask(Operation::inspect, {from, bytes}).payload;
}

}  // namespace workbook::gpu
