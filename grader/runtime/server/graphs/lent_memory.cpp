#include "runtime/server/graphs/lent_memory.hpp"

#include <algorithm>

#include "runtime/server/call_failure.hpp"

namespace workbook::runtime {

Address LentMemory::lend(std::span<const std::byte> bytes) {
  constexpr std::size_t kAlignment = 64, kChunkBytes = 64 << 10, kMostBytes = 64 << 20;
  const std::size_t padded = (bytes.size() / kAlignment + 1) * kAlignment;
  if (padded > room_.size()) {
    const bool fits = end_ - kFirst + padded <= kMostBytes;
    const auto pages = fits ? file_.take(std::max(padded, kChunkBytes)) : std::nullopt;
    if (pages) link_.add({Action::map, 0, end_, pages->bytes.size(), pages->offset});
    if (!pages || !link_.flush()) {
      throw no_room("the simulator has no room for the answer");
    }
    room_ = pages->bytes;
    end_ += room_.size();
  }
  const Address start = end_ - room_.size();
  std::ranges::copy(bytes, room_.begin());
  room_ = room_.subspan(padded);
  return start;
}

}  // namespace workbook::runtime
