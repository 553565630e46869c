#include "sim/memory/global_memory.hpp"

#include <algorithm>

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

Region* GlobalMemory::allocate(Array array, Region::Kind kind) {
  const std::uint64_t room = std::max(limit_, budget_->cap) - taken_bytes_;
  if (array.bytes > kMaxRegionBytes || array.bytes + kRegionOverhead > room) {
    if (budget_->cap != 0) budget_->refuse(array.name, array.bytes);
    return nullptr;
  }
  const std::uint64_t margin = margin_for(allocations_);
  array.address = next_ + margin;
  const DevicePointer end =
      ((array.address + array.bytes) | (kReservationAlignment - 1)) + 1 + margin;
  if (end > kGlobalEnd) return nullptr;

  auto region = std::make_unique<Region>(std::move(array), kind);
  region->draw_on(budget_.get());
  const std::uint64_t bytes = region->array.bytes;
  taken_bytes_ += bytes + kRegionOverhead;
  if (kind == Region::Kind::heap_block) heap_bytes_ += bytes;
  live_bytes_ += bytes;
  ++allocations_;
  Reservation& reservation = reservations_[end] = {next_, std::move(region)};
  next_ = end;
  return reservation.region.get();
}

void GlobalMemory::release(Region& region) {
  taken_bytes_ -= region.array.bytes + kRegionOverhead;
  if (region.kind == Region::Kind::heap_block) heap_bytes_ -= region.array.bytes;
  live_bytes_ -= region.array.bytes;
  region.freed = true;
  region.storage.reset();
  region.data = nullptr;
  region.defined = Definedness();
  region.annotations.clear();
  region.charge.set(0);
  freed_.push_back(region.array.address);
  if (freed_.size() > kRememberedFrees) {
    reservations_.erase(reservations_.upper_bound(freed_.front()));
    freed_.pop_front();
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
