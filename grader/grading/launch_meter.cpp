#include "grading/launch_meter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace workbook {
namespace {

/// The different units of `unit_bytes` that an access's lanes fall in, in rising order.
std::vector<std::uint64_t> units_touched(const WarpAccess& access, std::uint64_t unit_bytes) {
  std::vector<std::uint64_t> units;
  for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
    units.push_back((access.array.address + access.offsets[std::countr_zero(lanes)]) / unit_bytes);
  }
  std::sort(units.begin(), units.end());
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

}  // namespace

LaunchMeter::LaunchMeter(const std::set<Observation>& wanted)
    : wants_atomics_(wanted.contains(Observation::atomics)),
      wants_reads_(wanted.contains(Observation::thread_reads)),
      wants_prints_(wanted.contains(Observation::thread_prints)),
      wants_depth_(wanted.contains(Observation::tree_depth)) {}

bool LaunchMeter::wants(MemorySpace space, AccessType type) const {
  if (space != MemorySpace::global && space != MemorySpace::shared) return false;
  return wants_depth_ || (wants_atomics_ && type == AccessType::atomic) ||
         (wants_reads_ && space == MemorySpace::global && type != AccessType::store);
}

void LaunchMeter::access(const WarpAccess& access) {
  if (!wants(access.array.space, access.type)) return;
  if (wants_atomics_ && access.type == AccessType::atomic) count_atomic(access);
  if (wants_reads_ && access.array.space == MemorySpace::global &&
      access.type != AccessType::store) {
    const WarpLanes threads{access.block, access.first_thread, access.lanes};
    const std::uint32_t elements = std::max(1U, access.bytes / std::max(1U, access.element_bytes));
    reads_.add(threads, elements, access.where);
    array_reads_[access.array.address].add(threads, elements, access.where);
  }
  if (wants_depth_) depth_.access(access);
}

void LaunchMeter::count_atomic(const WarpAccess& access) {
  if (access.array.space == MemorySpace::global) {
    ++atomics_.global_atomic_requests;
    atomics_.global_atomic_sectors += units_touched(access, kSectorBytes).size();
    return;
  }
  std::array<std::uint32_t, kBanks> words_in_bank{};
  std::uint32_t passes = 1;
  for (const std::uint64_t word : units_touched(access, kBankBytes)) {
    passes = std::max(passes, ++words_in_bank[word % kBanks]);
  }
  ++atomics_.shared_atomic_requests;
  atomics_.shared_atomic_conflicts += passes - 1;
}

void LaunchMeter::shuffle(const WarpLanes& threads) {
  if (wants_depth_) depth_.shuffle(threads);
}

void LaunchMeter::print(const WarpLanes& threads) {
  if (wants_prints_) prints_.add(threads, 1, {});
}

void LaunchMeter::end_block(std::uint64_t block) {
  reads_.end_block(block);
  for (auto& array : array_reads_) array.second.end_block(block);
  prints_.end_block(block);
  depth_.end_block(block);
}

Peak LaunchMeter::thread_reads_of(DevicePointer array) const {
  const auto found = array_reads_.find(array);
  return found == array_reads_.end() ? Peak{} : found->second.peak();
}

Observed LaunchMeter::take() {
  array_reads_.clear();
  Observed observed = std::exchange(atomics_, {});
  observed.thread_reads = std::exchange(reads_, {}).peak();
  observed.thread_prints = std::exchange(prints_, {}).peak();
  observed.tree_depth = std::exchange(depth_, {}).deepest();
  return observed;
}

void LaunchMeter::ThreadTally::add(const WarpLanes& threads, std::uint64_t amount,
                                   const SourceLine& where) {
  std::vector<std::uint64_t>& counts = blocks_[threads.block];
  counts.resize(std::max<std::size_t>(counts.size(), threads.first_thread + kWarpSize));
  std::uint64_t most = 0;
  for (LaneMask lanes = threads.lanes; lanes != 0; lanes &= lanes - 1) {
    most = std::max(most, counts[threads.first_thread + std::countr_zero(lanes)] += amount);
  }
  if (most > peak_.value) peak_ = {most, where};
}

}  // namespace workbook
