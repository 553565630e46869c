// Checks the arguments of a copy or a fill. Each function throws CallFailure, or reports.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/server/transfer.hpp"

namespace workbook::runtime {

/// An end of a transfer that has been checked.
struct Endpoint {
  Rows rows;
  MemoryKind kind = MemoryKind::pageable;
  std::uint64_t reach = 0;  ///< From its first byte to past its last.

  bool in_program() const { return kind == MemoryKind::pageable || kind == MemoryKind::registered; }
  bool is_on_host() const { return in_program() || kind == MemoryKind::pinned; }
  Address row(std::uint64_t y, std::uint64_t z) const {
    return rows.start + z * rows.slice_pitch + y * rows.pitch;
  }
};

/// `role` is "source" or "destination".
Endpoint checked_endpoint(const Session& session, Rows rows, Extent extent, std::string_view role);
void check_copy(Session& session, const Endpoint& to, const Endpoint& from, Extent extent,
                Direction direction);
void check_fill(Session& session, const Endpoint& to);
/// Also for a fill of no bytes.
void check_fill_value(Session& session, int value, Extent extent);

}  // namespace workbook::runtime
