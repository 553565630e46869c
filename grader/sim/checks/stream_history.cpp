#include "sim/checks/stream_history.hpp"

#include <algorithm>

namespace workbook::sim {

void StreamHistory::begin(const StreamOrder& order, Dim3 grid, Dim3 block, bool remembered) {
  clock_ = order.clock;
  if (clock_.empty() && remembered) {
    works_.clear();
    by_stream_.clear();
  }
  horizon_ = next_;
  for (const auto& [stream, members] : by_stream_) {
    const auto unordered = std::partition_point(members.begin(), members.end(),
                                                [&](std::size_t i) { return follows(works_[i]); });
    if (unordered != members.end()) horizon_ = std::min(horizon_, works_[*unordered].first);
  }

  const std::uint32_t tick = order.stream < clock_.size() ? clock_[order.stream] : 0;
  present_ = {next_, order.stream, tick, order.call, grid, block};
  if (!remembered) return;
  if (tick != 0) by_stream_[order.stream].push_back(works_.size());
  works_.push_back(present_);
}

bool StreamHistory::prolong(const StreamOrder& order) {
  if (present_.tick == 0 || order.stream >= order.clock.size()) return false;
  clock_ = order.clock;
  works_.back().tick = present_.tick = clock_[order.stream];
  return true;
}

const Work& StreamHistory::work_of(Serial serial) const {
  if (serial >= present_.first) return present_;
  return *std::prev(std::partition_point(works_.begin(), works_.end(),
                                         [&](const Work& work) { return work.first <= serial; }));
}

}  // namespace workbook::sim
