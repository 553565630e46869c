#include "sim/memory/global_memory.hpp"

#include <algorithm>
#include <utility>

namespace workbook::sim {
namespace {

constexpr std::uint64_t kReservationAlignment = 1 << 16;
constexpr std::size_t kRememberedFrees = 1 << 16;

/// The first allocations get room for any 32-bit index of a double. Later ones get less, so that
/// addresses last.
std::uint64_t margin_for(std::uint64_t allocations) {
  if (allocations < 128) return std::uint64_t{1} << 35;
  return allocations < (1 << 16) ? 1 << 25 : kReservationAlignment;
}

}  // namespace

Region* GlobalMemory::allocate(const Array& array, Region::Kind kind, std::uint32_t skew) {
  const std::uint64_t room = std::max(limit_, budget_->cap) - taken_bytes_;
  if (array.bytes > room || array.bytes + kRegionOverhead > room ||
      (array.bytes > kMaxRegionBytes && kind != Region::Kind::allocation)) {
    if (budget_->cap != 0) budget_->refuse(array.name, array.bytes);
    return nullptr;
  }
  const std::uint64_t margin = margin_for(allocations_);
  const DevicePointer start = next_ + margin + skew;
  const DevicePointer end = ((start + array.bytes) | (kReservationAlignment - 1)) + 1 + margin;
  if (end > kGlobalEnd) return nullptr;

  Array part = array;
  do {
    part.address = start + part.bytes_before;
    part.bytes = std::min(array.bytes - part.bytes_before, kMaxRegionBytes);
    part.bytes_after = array.bytes - part.bytes_before - part.bytes;
    auto region = std::make_unique<Region>(part, kind);
    region->draw_on(budget_.get());
    const DevicePointer reserved_to = part.bytes_after == 0 ? end : part.address + part.bytes;
    reservations_[reserved_to] = {std::exchange(next_, reserved_to), std::move(region)};
    part.bytes_before += part.bytes;
  } while (part.bytes_after != 0);
  taken_bytes_ += array.bytes + kRegionOverhead;
  if (kind == Region::Kind::heap_block) heap_bytes_ += array.bytes;
  live_bytes_ += array.bytes;
  ++allocations_;
  return find(start);
}

void GlobalMemory::release(Region& first) {
  const std::uint64_t bytes = first.array.allocation_bytes();
  taken_bytes_ -= bytes + kRegionOverhead;
  if (first.kind == Region::Kind::heap_block) heap_bytes_ -= bytes;
  live_bytes_ -= bytes;
  for (Region* region = &first; region != nullptr; region = next_part(*region)) {
    region->freed = true;
    region->storage.reset();
    region->data = nullptr;
    region->defined = Definedness();
    region->annotations.clear();
    region->charge.set(0);
    freed_.push_back(region->array.address);
  }
  for (; freed_.size() > kRememberedFrees; freed_.pop_front()) {
    reservations_.erase(reservations_.upper_bound(freed_.front()));
  }
}

void GlobalMemory::copy_from(const GlobalMemory& other) {
  for (const auto& [end, reservation] : other.reservations_) {
    const Region& region = *reservation.region;
    if (region.freed) continue;
    auto copy = std::make_unique<Region>(region.array, region.kind);
    copy->draw_on(budget_.get());
    copy->copy_bytes_of(region);
    copy->defined.set(0, region.array.bytes, kDefined);
    reservations_[end] = {reservation.start, std::move(copy)};
  }
  next_ = other.next_;
  allocations_ = other.allocations_;
  live_bytes_ = other.live_bytes_;
  heap_bytes_ = other.heap_bytes_;
}

Region* GlobalMemory::find(DevicePointer address) const {
  const auto reservation = reservations_.upper_bound(address);
  if (reservation == reservations_.end() || address < reservation->second.start) return nullptr;
  return reservation->second.region.get();
}

}  // namespace workbook::sim
