// The sizes of the program's heap allocations, so that a copy past the end of one can be named.
#pragma once

#include <cstdint>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

/// The size of the allocation from malloc or new that starts at `start`, or 0 if none is known.
std::uint64_t heap_allocation_bytes(Address start);

}  // namespace workbook::runtime
