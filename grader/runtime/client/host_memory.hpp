// Tells the grader how much memory the program holds, so that it can count that against a cap.
#pragma once

#include <cstddef>

namespace workbook::runtime {

/// Call it once there is a connection.
void begin_telling_memory();

/// Before the heap is asked for `bytes`. If they pass the cap, the grader ends the program.
void heap_will_grow(std::size_t bytes);
/// Each takes an allocation of the C library's, or null.
void count_allocation(void* allocation);
void count_release(void* allocation);

}  // namespace workbook::runtime
