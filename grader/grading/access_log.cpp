#include "grading/access_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace workbook {
namespace {

constexpr std::size_t kMostStrays = 65536;

void add_writer(ArrayLog& array, std::uint64_t index, StoreId store) {
  const std::uint64_t thread = AccessLog::thread_number(store);
  for (std::size_t layer = 0; layer < array.most_writers; ++layer) {
    if (layer == array.writers.size()) array.writers.emplace_back(array.elements);
    std::swap(array.writers[layer][index], store);
    if (store == 0 || AccessLog::thread_number(store) == thread) return;
  }
}

}  // namespace

AccessLog::AccessLog(std::vector<ArrayLog> arrays, const std::set<Observation>& wanted, Probe* next)
    : arrays_(std::move(arrays)),
      counts_loads_(wanted.contains(Observation::traffic) ||
                    wanted.contains(Observation::thread_reads)),
      meter_(wanted),
      next_(next) {}

bool AccessLog::wants(MemorySpace space, AccessType type) const {
  if (next_ != nullptr && next_->wants(space, type)) return true;
  if (meter_.wants(space, type)) return true;
  return space != MemorySpace::shared && (type != AccessType::load || counts_loads_);
}

void AccessLog::begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) {
  // The cap keeps thread numbers within their bits. A larger grid times out before it gets there.
  constexpr std::uint64_t kMostBlocks = std::uint64_t{1} << 30;
  last_where_ = nullptr;
  launches_.push_back({kernel, grid, block, next_thread_});
  next_thread_ += std::min(grid.count(), kMostBlocks) * block.count();
  if (next_ != nullptr) next_->begin_launch(kernel, grid, block);
}

void AccessLog::observe(const WarpAccess& access) {
  if (next_ != nullptr && next_->wants(access.array.space, access.type)) next_->observe(access);
  meter_.access(access);
  if (access.array.space == MemorySpace::shared) return;
  for (ArrayLog& array : arrays_) {
    if (array.address != access.array.address) continue;
    const std::uint64_t elements = std::popcount(access.lanes) *
                                   std::max(1U, access.bytes / std::max(1U, access.element_bytes));
    if (access.type == AccessType::load) {
      array.traffic.loads += elements;
      return;
    }
    (access.type == AccessType::store ? array.traffic.stores : array.traffic.atomics) += elements;
    array.had_atomics |= access.type == AccessType::atomic;
    record_store(array, access);
    return;
  }
}

void AccessLog::shuffled(const WarpLanes& lanes) {
  if (next_ != nullptr) next_->shuffled(lanes);
  meter_.shuffle(lanes);
}

void AccessLog::printed(const WarpLanes& lanes) {
  if (next_ != nullptr) next_->printed(lanes);
  meter_.print(lanes);
}

void AccessLog::end_block(std::uint64_t block) {
  if (next_ != nullptr) next_->end_block(block);
  meter_.end_block(block);
}

StoreId AccessLog::line_bits(const SourceLine& where) {
  constexpr std::size_t kMostLines = std::size_t{1} << (64 - kThreadBits);
  const std::size_t index =
      std::find_if(lines_.begin(), lines_.end(),
                   [&](const SourceLine& known) {
                     return known.line == where.line && known.file == where.file;
                   }) -
      lines_.begin();
  if (index == lines_.size() && index < kMostLines) lines_.push_back(where);
  return StoreId{index} << kThreadBits;
}

void AccessLog::record_store(ArrayLog& array, const WarpAccess& access) {
  const LoggedLaunch& launch = launches_.back();
  const std::uint64_t first = access.block * launch.block.count() + access.first_thread;
  if (&access.where != last_where_) {
    last_where_ = &access.where;
    last_line_bits_ = line_bits(access.where);
  }
  const StoreId store = last_line_bits_ | (launch.first_thread + first);
  const std::int64_t size = array.element_bytes;
  const auto length = static_cast<std::int64_t>(array.elements) * size;
  const int shift =
      std::has_single_bit(array.element_bytes) ? std::countr_zero(array.element_bytes) : -1;
  const std::int64_t* offsets = access.offsets.data();
  for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const std::int64_t start = offsets[lane], end = start + access.bytes;
    if (start >= 0 && end <= length) {
      for (std::int64_t i = shift >= 0 ? start >> shift : start / size; i * size < end; ++i) {
        add_writer(array, i, store + lane);
      }
    } else if (array.strays.size() < kMostStrays) {
      const std::int64_t index =
          start < 0 ? (start - size + 1) / size : std::max(start, length) / size;
      array.strays.push_back({index, static_cast<std::int64_t>(first + lane)});
    }
  }
}

void AccessLog::overwritten(DevicePointer start, std::uint64_t bytes) {
  for (ArrayLog& array : arrays_) {
    const std::uint64_t offset = start - array.address;
    if (bytes == 0 || offset >= array.elements * array.element_bytes) continue;
    const std::uint64_t end =
        std::min(array.elements, (offset + bytes - 1) / array.element_bytes + 1);
    for (std::vector<StoreId>& layer : array.writers) {
      std::fill(layer.data() + offset / array.element_bytes, layer.data() + end, 0);
    }
  }
}

Observed AccessLog::take_observed() {
  std::map<std::string, Traffic> traffic;
  for (ArrayLog& array : arrays_) {
    array.traffic.thread_reads = meter_.thread_reads_of(array.address);
    if (counts_loads_) traffic[array.name] = std::exchange(array.traffic, {});
  }
  Observed observed = meter_.take();
  observed.traffic = std::move(traffic);
  return observed;
}

const AccessLog::LoggedLaunch& AccessLog::launch_of(StoreId store) const {
  const auto later = [](std::uint64_t thread, const LoggedLaunch& launch) {
    return thread < launch.first_thread;
  };
  return *std::prev(
      std::upper_bound(launches_.begin(), launches_.end(), thread_number(store), later));
}

std::uint64_t AccessLog::thread_in_launch(StoreId store) const {
  return thread_number(store) - launch_of(store).first_thread;
}

ThreadPosition AccessLog::position_of(StoreId store) const {
  const LoggedLaunch& launch = launch_of(store);
  const std::uint64_t flat = thread_in_launch(store), threads = launch.block.count();
  return {launch.grid.position(flat / threads), launch.block.position(flat % threads)};
}

void AccessLog::attribute(Finding& finding, StoreId store) const {
  if (store == 0) return;
  const LoggedLaunch& launch = launch_of(store);
  finding.where = lines_[store >> kThreadBits];
  finding.kernel = launch.kernel;
  finding.grid = launch.grid;
  finding.block = launch.block;
  finding.thread = position_of(store);
}

std::string AccessLog::thread_text(StoreId store) const {
  const LoggedLaunch& launch = launch_of(store);
  const ThreadPosition position = position_of(store);
  return fmt::format("block {}, thread {}", format_position(position.block, launch.grid),
                     format_position(position.thread, launch.block));
}

}  // namespace workbook
