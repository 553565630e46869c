// Keeps each page of global memory as it was before a launch first wrote it, so that the launch can
// be undone. Several threads may write at once.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "sim/memory/footprint.hpp"

namespace workbook::sim {

/// Of one region.
struct SavedPages {
  static constexpr std::uint32_t kPageBytes = 16 << 10;
  enum class State : std::uint8_t { unsaved, being_saved, saved };

  explicit SavedPages(Region& region);

  Region& region;
  const bool had_no_tags;
  OriginTag* const tags;
  ZeroedBuffer<State> states;
  /// Where the host shares the memory, which bytes the launch wrote. The host's threads may be
  /// writing the others.
  ZeroedBuffer<std::uint8_t> written;
  std::uint64_t newly_defined = 0;
};

class UndoLog {
 public:
  /// Comes before a write of `bytes` by each lane.
  void prepare(const Footprint& footprint, std::uint32_t bytes) {
    SavedPages* saved = std::atomic_ref(footprint.region->saved).load(std::memory_order_acquire);
    if (saved == nullptr) [[unlikely]]
      saved = &begin(*footprint.region);
    const auto cover = [&](std::uint32_t offset) {
      const std::uint32_t page = offset / SavedPages::kPageBytes;
      if (std::atomic_ref(saved->states[page]).load(std::memory_order_acquire) !=
          SavedPages::State::saved) [[unlikely]]
        save(*saved, page);
    };
    if (footprint.highest - footprint.lowest < SavedPages::kPageBytes) {
      cover(footprint.lowest);
      cover(footprint.highest);
    } else {
      for (const std::uint32_t offset : footprint.offsets) cover(offset);
    }
    if (saved->written) [[unlikely]]
      mark_written(*saved, footprint, bytes);
  }

  /// One of these ends the launch, once no thread writes.
  void keep();
  void undo();

 private:
  /// A page's data or tags: a copy, or else one byte throughout.
  struct Copy {
    const std::byte* bytes = nullptr;
    std::byte fill{};
  };
  struct Page {
    SavedPages* of;
    std::uint32_t offset, bytes;
    std::uint32_t defined = 0;
    Copy data, tags;
  };

  [[gnu::noinline]] SavedPages& begin(Region& region);
  [[gnu::noinline]] void save(SavedPages& saved, std::uint32_t page);
  [[gnu::noinline]] static void mark_written(SavedPages& saved, const Footprint& footprint,
                                             std::uint32_t bytes);
  Copy copy_of(const void* start, std::uint32_t bytes);
  static void restore(void* start, const Page& page, Copy copy);

  std::mutex mutex_;
  std::deque<SavedPages> regions_;
  std::deque<Page> pages_;
  /// Kept from launch to launch, since fresh memory takes longer to get than to fill.
  std::vector<ZeroedBuffer<std::byte>> slabs_;
  std::size_t slab_ = 0, used_of_slab_ = 0;
};

}  // namespace workbook::sim
