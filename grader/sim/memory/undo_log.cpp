#include "sim/memory/undo_log.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

namespace workbook::sim {
namespace {

/// The first is small, for the many programs whose arrays are.
std::size_t slab_bytes(std::size_t slab) { return slab == 0 ? 256 << 10 : 2 << 20; }

}  // namespace

SavedPages::SavedPages(Region& region)
    : region(region),
      had_no_tags(region.defined.view() == nullptr),
      tags(region.defined.stop_counting()),
      states(make_zeroed<State>(region.array.bytes / kPageBytes + 1)) {
  if (region.shared_with_host) written = make_zeroed<std::uint8_t>(region.array.bytes);
}

SavedPages& UndoLog::begin(Region& region) {
  const std::lock_guard lock(mutex_);
  if (region.saved == nullptr) {
    std::atomic_ref(region.saved).store(&regions_.emplace_back(region), std::memory_order_release);
  }
  return *region.saved;
}

void UndoLog::mark_written(SavedPages& saved, const Footprint& footprint, std::uint32_t bytes) {
  if (footprint.contiguous) {
    std::fill_n(&saved.written[footprint.lowest], kWarpSize * bytes, 1);
    return;
  }
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    std::fill_n(&saved.written[footprint.offsets[lane]], bytes, 1);
  }
}

UndoLog::Copy UndoLog::copy_of(const void* start, std::uint32_t bytes) {
  const auto* const from = static_cast<const std::byte*>(start);
  if (std::memcmp(from, from + 1, bytes - 1) == 0) return {.fill = from[0]};
  std::unique_lock lock(mutex_);
  if (used_of_slab_ + bytes > slab_bytes(slab_)) {
    ++slab_;
    used_of_slab_ = 0;
  }
  if (slab_ == slabs_.size()) slabs_.push_back(make_zeroed<std::byte>(slab_bytes(slab_)));
  std::byte* const to = &slabs_[slab_][used_of_slab_];
  used_of_slab_ += bytes;
  lock.unlock();
  std::memcpy(to, from, bytes);
  return {to};
}

void UndoLog::save(SavedPages& saved, std::uint32_t page) {
  using State = SavedPages::State;
  const std::atomic_ref state(saved.states[page]);
  if (State unsaved = State::unsaved; !state.compare_exchange_strong(unsaved, State::being_saved)) {
    while (state.load() == State::being_saved) std::this_thread::yield();
    return;
  }
  Region& region = saved.region;
  Page kept{&saved, page * SavedPages::kPageBytes};
  kept.bytes = std::min<std::uint64_t>(SavedPages::kPageBytes, region.array.bytes - kept.offset);
  try {
    std::unique_lock lock(mutex_);
    // Reading fresh memory would fault it in twice.
    const bool is_fresh = !region.touched.has(kept.offset);
    region.touch(kept.offset, kept.bytes);
    lock.unlock();
    if (!is_fresh) kept.data = copy_of(region.data + kept.offset, kept.bytes);
    if (saved.tags != nullptr && !saved.had_no_tags) {
      kept.tags = copy_of(saved.tags + kept.offset, kept.bytes);
      kept.defined = region.defined.count_defined(kept.offset, kept.bytes);
    }
    lock.lock();
    pages_.push_back(kept);
  } catch (const std::bad_alloc&) {
    state = State::unsaved;  // Others must not wait for good.
    throw;
  }
  state = State::saved;
}

void UndoLog::restore(void* start, const Page& page, Copy copy) {
  auto* const to = static_cast<std::byte*>(start) + page.offset;
  const std::uint8_t* const written = page.of->written.get();
  for (std::uint32_t i = 0; i < page.bytes; ++i) {
    if (written == nullptr || written[page.offset + i] != 0) {
      to[i] = copy.bytes != nullptr ? copy.bytes[i] : copy.fill;
    }
  }
}

void UndoLog::undo() {
  for (const Page& page : pages_) {
    restore(page.of->region.data, page, page.data);
    if (page.of->tags != nullptr) restore(page.of->tags, page, page.tags);
  }
  pages_.clear();
  keep();
}

void UndoLog::keep() {
  for (const Page& page : pages_) {
    if (page.of->tags == nullptr) continue;
    page.of->newly_defined +=
        page.of->region.defined.count_defined(page.offset, page.bytes) - page.defined;
  }
  for (const SavedPages& saved : regions_) {
    saved.region.defined.resume_counting(saved.newly_defined);
    saved.region.saved = nullptr;
  }
  pages_.clear();
  regions_.clear();
  slab_ = used_of_slab_ = 0;
}

}  // namespace workbook::sim
