#include "sim/race/clean_phases.hpp"

#include <utility>

namespace workbook::sim {

void CleanPhases::clear() {
  nodes_.assign(1, {});
  footprints_.assign(1, {});
  starts_.clear();
}

CleanPhases::Step CleanPhases::start_of(std::uint64_t array) {
  for (const auto& [address, step] : starts_) {
    if (address == array) return step;
  }
  starts_.emplace_back(array, nodes_.size());
  nodes_.emplace_back();
  footprints_.emplace_back();
  return starts_.back().second;
}

bool CleanPhases::has_offsets(Step step, const Footprint& footprint) {
  if (footprints_[step].offsets != footprint.offsets) return false;
  nodes_[step].shape = footprint.shape_serial();
  return true;
}

CleanPhases::Step CleanPhases::add(Step from, Access access, const Footprint& footprint) {
  // Accesses that depend on data never repeat, and must not cost much.
  constexpr std::size_t kMostSteps = 1 << 13, kMostBranches = 32;
  if (nodes_.size() >= kMostSteps || nodes_[from].branches == kMostBranches) return kNone;
  const auto step = static_cast<Step>(nodes_.size());
  ++nodes_[from].branches;
  const Step sibling = std::exchange(nodes_[from].first_next, step);
  nodes_.push_back({.access = access,
                    .shape = footprint.shape_serial(),
                    .lowest = footprint.lowest,
                    .lanes = footprint.lanes,
                    .previous = from,
                    .sibling = sibling});
  footprints_.emplace_back(footprint).shape = nullptr;
  return step;
}

}  // namespace workbook::sim
