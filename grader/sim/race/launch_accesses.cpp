#include "sim/race/launch_accesses.hpp"

#include "sim/race/stripes.hpp"

namespace workbook::sim {

void ArrayAccesses::add(Part part) {
  constexpr std::size_t kRoomForAnyLog = 4 << 20;
  reach_.widen(part.reach);
  distant_.widen(part.distant);
  has_folded_ |= part.has_folded;
  logged_bytes_ += part.logged_bytes;
  if (logged_bytes_ > kRoomForAnyLog + 2 * array_bytes_) is_irregular_ = true;
  if (part.log.series.empty()) return;
  part.log.runs.shrink_to_fit();
  part.log.patterns.shrink_to_fit();
  logs_.push_back(std::move(part.log));
}

std::uint64_t* ArrayAccesses::table_for(const AccessRun& run) {
  const std::lock_guard lock(tables_mutex_);
  ZeroedBuffer<std::uint64_t>& table = tables_[{run.kind(), +run.source.shift}];
  if (!table) table = make_zeroed<std::uint64_t>((array_bytes_ >> run.source.shift) + 1);
  return table.get();
}

void ArrayAccesses::fold(AccessLog& log) {
  std::array<std::array<std::uint64_t*, 8>, kAccessKinds> known{};
  log.for_each_run([&](const AccessRun& run, std::uint64_t block) {
    const std::uint32_t shift = run.source.shift;
    std::uint64_t*& table = known[run.source.kind][shift];
    if (table == nullptr) table = table_for(run);
    const LanePattern& pattern = log.patterns[run.pattern];
    const ThreadId warp = block * kMaxThreadsPerBlock + run.source.warp * kWarpSize;
    for (std::uint32_t i = 0, offset = run.offset; i < run.places(); ++i, offset += run.stride) {
      for (const std::uint32_t lane : EachLane{pattern.distinct(run.lanes)}) {
        const std::atomic_ref cell(table[pattern.place(offset, lane, shift) >> shift]);
        const std::uint64_t own = (warp + lane) << kSiteBits | run.source.site;
        // The lowest wins, whichever thread comes first. An empty cell wraps to the highest.
        std::uint64_t held = cell.load(std::memory_order_relaxed);
        while (own < held - 1 && !cell.compare_exchange_weak(held, own + 1)) {
        }
      }
    }
  });
  log.runs.clear();
  log.series.clear();
  log.patterns.resize(1);
}

bool ArrayAccesses::is_read() const {
  for (std::uint32_t kind = 0; kind < kAccessKinds; ++kind) {
    if (AccessKind(kind) != AccessKind::write && !reach_.of[kind].empty()) return true;
  }
  return false;
}

bool ArrayAccesses::is_written() const {
  return reach_.may_conflict(AccessKind::read, {0, UINT32_MAX});
}

std::size_t ArrayAccesses::bytes() const {
  std::size_t bytes = sizeof *this;
  for (const AccessLog& log : logs_) bytes += sizeof log + log.bytes();
  for (const auto& table : tables_) bytes += table.second.get_deleter().bytes;
  return bytes;
}

bool ArrayAccesses::mixes_atomics() const {
  for (std::uint32_t index = 0; index < kAccessKinds; ++index) {
    const auto kind = AccessKind(index);
    if (!is_strong(kind) || reach_[kind].empty()) continue;
    // Volatile and block-scoped accesses have rules of their own.
    if (is_volatile(kind) || is_block_scoped(kind) || reach_.may_conflict(kind, reach_[kind])) {
      return true;
    }
  }
  return false;
}

bool ArrayAccesses::may_read_writes(ByteClaims& claims) const {
  const Reach written = reach_[AccessKind::write];
  if (!distant_.meets(written)) return false;
  bool conflicts = has_folded_ || is_irregular_;
  for (const AccessLog& log : logs_) {
    log.for_each_run([&](const AccessRun& run, std::uint64_t /*block*/) {
      conflicts =
          conflicts || (run.is_distant && run.reach().meets(written) &&
                        Stripes(log, run).apply<ByteClaims::Action::test>(claims, address_, log));
    });
  }
  return conflicts;
}

std::optional<ArrayAccesses::Found> ArrayAccesses::conflicting(AccessKind kind, Reach bytes) {
  if (!reach_.may_conflict(kind, bytes)) return std::nullopt;
  for (; !logs_.empty(); logs_.pop_back()) fold(logs_.back());
  for (const auto& [key, table] : tables_) {
    const auto [own_kind, shift] = key;
    const Reach own = reach_[own_kind];
    if (conflict_between(own_kind, kind) == Conflict::never || !own.meets(bytes)) continue;
    const std::uint64_t last = (std::min(own.end, bytes.end) - 1) >> shift;
    for (std::uint64_t cell = std::max(own.begin, bytes.begin) >> shift; cell <= last; ++cell) {
      if (table[cell] == 0) continue;
      const std::uint64_t held = table[cell] - 1;
      return Found{{held >> kSiteBits, static_cast<Site>(held % (1 << kSiteBits))},
                   own_kind,
                   std::max<std::uint64_t>(cell << shift, bytes.begin)};
    }
  }
  return std::nullopt;
}

ArrayAccesses& LaunchAccesses::of(const Array& array) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<ArrayAccesses>& accesses = arrays[array.address];
  if (!accesses) accesses = std::make_shared<ArrayAccesses>(array);
  return *accesses;
}

}  // namespace workbook::sim
