#include "runtime/server/stream_log.hpp"

#include <algorithm>

namespace workbook::runtime {
namespace {

bool comes_after(const StreamOrder& order, std::uint32_t slot, std::uint32_t tick) {
  return slot < order.clock.size() && tick <= order.clock[slot];
}

}  // namespace

void StreamLog::claim(Kind& beside, const StreamOrder& order, std::uint64_t StreamUse::*measure,
                      std::uint64_t amount) {
  const bool overlaps = std::ranges::any_of(beside.latest_ticks, [&](const auto& latest) {
    return !comes_after(order, latest.first, latest.second);
  });
  if (overlaps) {
    use_.*measure += amount;
  } else {
    beside.awaiting[order.stream].push_back({order.clock[order.stream], measure, amount});
  }
}

void StreamLog::arrive(Kind& kind, const StreamOrder& order) {
  kind.latest_ticks[order.stream] = order.clock[order.stream];
  for (auto& [slot, credits] : kind.awaiting) {
    for (; !credits.empty() && !comes_after(order, slot, credits.back().tick); credits.pop_back())
      use_.*credits.back().measure += credits.back().amount;
  }
}

void StreamLog::add_kernel(const Stream& stream, const StreamOrder& order) {
  if (streams_.insert(stream.handle).second) ++use_.streams;
  claim(copies_, order, &StreamUse::overlapped_launches, 1);
  claim(kernels_, order, &StreamUse::concurrent_launches, 1);
  arrive(kernels_, order);
}

void StreamLog::add_copy(const Stream& stream, const StreamOrder& order, std::uint64_t bytes,
                         bool upload, bool pinned) {
  if (streams_.insert(stream.handle).second) ++use_.streams;
  (pinned ? use_.pinned_bytes : use_.pageable_bytes) += bytes;
  if (!pinned) return;
  claim(kernels_, order,
        upload ? &StreamUse::overlapped_upload_bytes : &StreamUse::overlapped_download_bytes,
        bytes);
  arrive(copies_, order);
}

}  // namespace workbook::runtime
