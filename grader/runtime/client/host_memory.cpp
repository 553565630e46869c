#include "runtime/client/host_memory.hpp"

#include <malloc.h>

#include <atomic>
#include <cstdint>

#include "runtime/client/connection.hpp"

namespace workbook::runtime {
namespace {

/// The grader is told in steps, so most programs never tell it.
constexpr std::int64_t kMemoryStep = 16 << 20;
/// No machine has this much, so the size is a mistake, and the allocation is left to fail.
constexpr std::size_t kAbsurdHeapBytes = std::size_t{1} << 40;

constinit std::atomic<std::int64_t> live_heap_bytes = 0, told_heap_bytes = INT64_MAX;

Word image_bytes() { return executable_extent().end - executable_extent().base; }

std::int64_t bytes_held_by(void* allocation) {
  constexpr std::size_t kHeaderBytes = 8;
  if (allocation == nullptr) return 0;
  return static_cast<std::int64_t>(malloc_usable_size(allocation) + kHeaderBytes);
}

}  // namespace

void begin_telling_memory() {
  told_heap_bytes = kMemoryStep;
  if (image_bytes() > kMemoryStep) ask(Call::host_memory, {0, image_bytes()}, {});
}

void heap_will_grow(std::size_t bytes) {
  if (bytes >= kAbsurdHeapBytes) return;
  const std::int64_t wanted = live_heap_bytes + static_cast<std::int64_t>(bytes);
  if (wanted <= told_heap_bytes || is_asking()) return;
  const std::int64_t told = told_heap_bytes = (wanted / kMemoryStep + 1) * kMemoryStep;
  ask(Call::host_memory, {static_cast<Word>(told), image_bytes()}, current_stack());
}

void count_allocation(void* allocation) { live_heap_bytes += bytes_held_by(allocation); }

void count_release(void* allocation) {
  const std::int64_t live = live_heap_bytes -= bytes_held_by(allocation);
  const std::int64_t told = told_heap_bytes;
  if (told == INT64_MAX || live < 0 || live + 4 * kMemoryStep > told || is_asking()) return;
  const std::int64_t less = told_heap_bytes = (live / kMemoryStep + 1) * kMemoryStep;
  ask(Call::host_memory, {static_cast<Word>(less), image_bytes()}, {});
}

}  // namespace workbook::runtime
