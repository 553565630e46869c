// Enters accesses in a shadow's tables, and drops those that can no longer change a verdict.
#pragma once

#include "sim/race/shadow.hpp"
#include "sim/race/stream_history.hpp"

namespace workbook::sim {

/// Past this many older accessors in one table, only two of each cell are kept.
constexpr std::size_t kMaxOlderAccessors = std::size_t{1} << 25;

/// `ordering_scope` is that of the running launch. `follows_all` says that the access is ordered
/// after every accessor of its kind and cells. False if it had to drop one that still matters.
bool record(Shadow& shadow, const StreamHistory& history, Scope ordering_scope,
            const WarpRecord& access, const Footprint& footprint, bool follows_all = false);

/// Empties the shadow's log of reads, and records those that a warp made from its `settled` epoch
/// on. Returns as `record` does.
bool record_logged_reads(Shadow& shadow, const StreamHistory& history, Scope ordering_scope,
                         const PerWarp<Epoch>& settled);

}  // namespace workbook::sim
