// Wraps the program's heap. New memory is poisoned, so that what the program never wrote can be
// told, and sizes are kept, so that a copy past the end of an allocation can be named.
#pragma once

#include <cstdint>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

/// The size of the allocation from malloc or new that starts at `start`, or 0 if none is known.
std::uint64_t heap_allocation_bytes(Address start);

/// The pointer that this thread has given to free, delete or realloc, while that call lasts; else
/// 0.
Address pointer_being_freed();

}  // namespace workbook::runtime
