// Tells a stack overflow from other faults, and finds the function that is to blame.
#pragma once

#include <cstdint>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

/// Overflows of this thread's stack are recognised below the caller's frame.
void note_stack_top();

/// Whether a fault at `address` lies in what the main thread takes for its stack.
bool is_stack_overflow(Address address, Address stack_pointer);

struct LargestFrame {
  std::uint64_t bytes = 0;
  Stack function{};  ///< The first instruction of the function that owns it.
};

/// Among the innermost frames of the interrupted code. Call it from a signal handler.
LargestFrame largest_frame();

}  // namespace workbook::runtime
