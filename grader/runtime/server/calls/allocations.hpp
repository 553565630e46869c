// What allocations.cpp and stream_ordered_memory.cpp share. All throw CallFailure.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {

CallFailure out_of_memory(Session& session, Size bytes);
/// Gives the start, and writes it to `result`. It is 0 for no bytes.
Address allocate_or_fail(Session& session, MemoryKind kind, Address result, Size bytes,
                         std::uint32_t flags = 0);
void require_freeable(const Session& session, Address pointer, bool as_pinned);
/// Freeing conflicts with all other use, as a store does.
void report_unfinished_use(Session& session, const ProgramAllocation& allocation,
                           const StreamOrder& order, const std::string& message,
                           const std::string& advice);
void release_allocation(Session& session, Address start);

}  // namespace workbook::runtime::calls
