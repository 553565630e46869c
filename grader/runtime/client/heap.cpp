#include "runtime/client/heap.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cwchar>

#include "runtime/client/connection.hpp"
#include "runtime/client/host_memory.hpp"

extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* allocation, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);
void __libc_free(void* allocation);
}

namespace workbook::runtime {
namespace {

// A slot is one word, and so needs no lock: the upper bits of an allocation's address, and its
// size. With the slot's number they give the whole address. A larger allocation takes a smaller
// one's slot.
constexpr int kAlignmentBits = 4, kSlotBits = 12, kAddressBits = 48;
constexpr int kTagStart = kAlignmentBits + kSlotBits, kSizeBits = 64 - (kAddressBits - kTagStart);
constexpr Word kSizeMask = (Word{1} << kSizeBits) - 1;

constinit std::atomic<Word> slots[1 << kSlotBits] = {};

constinit thread_local Address being_freed = 0;

bool fits_a_slot(Address start) {
  return start % (1 << kAlignmentBits) == 0 && start >> kAddressBits == 0;
}

std::atomic<Word>& slot_of(Address start) {
  return slots[(start >> kAlignmentBits ^ start >> kTagStart) % (1 << kSlotBits)];
}

void* remember(void* allocation, Word bytes) {
  count_allocation(allocation);
  const Address start = word(allocation);
  if (allocation != nullptr && fits_a_slot(start) && bytes <= kSizeMask &&
      bytes >= (slot_of(start).load(std::memory_order_relaxed) & kSizeMask)) {
    slot_of(start).store(start >> kTagStart << kSizeBits | bytes, std::memory_order_relaxed);
  }
  return allocation;
}

void forget(void* allocation) {
  if (heap_allocation_bytes(word(allocation)) != 0)
    slot_of(word(allocation)).store(0, std::memory_order_relaxed);
}

/// A large allocation gets whole pages, which the grader can close if the program registers it.
std::size_t padded(std::size_t bytes) {
  const std::size_t page = getpagesize();
  return bytes < page || bytes > SIZE_MAX - page ? bytes : (bytes + page - 1) / page * page;
}

void poison(void* allocation, std::size_t from, std::size_t to) {
  constexpr std::size_t kWord = sizeof kPoison;
  const std::size_t first = (from + kWord - 1) / kWord;
  const std::size_t end = std::min<std::size_t>(to, kMostPoisonedBytes) / kWord;
  if (allocation == nullptr || first >= end) return;
  static_assert(sizeof(wchar_t) == kWord);
  std::wmemset(static_cast<wchar_t*>(allocation) + first, static_cast<wchar_t>(kPoison),
               end - first);
}

void* allocate_poisoned(std::size_t alignment, std::size_t bytes) {
  const std::size_t page = getpagesize();
  heap_will_grow(bytes);
  if (bytes >= page) alignment = std::max(alignment, page);
  void* allocation =
      alignment == 0 ? __libc_malloc(bytes) : __libc_memalign(alignment, padded(bytes));
  // Faulting small pages in takes longer than filling them. A vast array may be used sparsely.
  constexpr std::size_t kLarge = 8 << 20, kVast = std::size_t{2} << 30;
  if (allocation != nullptr && bytes >= kLarge && bytes <= kVast) {
    madvise(allocation, padded(bytes), MADV_HUGEPAGE);
  }
  poison(allocation, 0, bytes);
  return remember(allocation, bytes);
}

}  // namespace

Address pointer_being_freed() { return being_freed; }

std::uint64_t heap_allocation_bytes(Address start) {
  const Word slot = slot_of(start).load(std::memory_order_relaxed);
  return fits_a_slot(start) && slot >> kSizeBits == start >> kTagStart ? slot & kSizeMask : 0;
}

// These take their symbols by labels, as the C library's headers declare the names.
WORKBOOK_EXPORT void* wrap_malloc(std::size_t bytes) __asm__("malloc");
WORKBOOK_EXPORT void* wrap_calloc(std::size_t count, std::size_t bytes) __asm__("calloc");
WORKBOOK_EXPORT void* wrap_realloc(void* allocation, std::size_t bytes) __asm__("realloc");
WORKBOOK_EXPORT void* wrap_aligned_alloc(std::size_t alignment,
                                         std::size_t bytes) __asm__("aligned_alloc");
WORKBOOK_EXPORT int wrap_posix_memalign(void** result, std::size_t alignment,
                                        std::size_t bytes) __asm__("posix_memalign");
WORKBOOK_EXPORT void wrap_free(void* allocation) __asm__("free");

void* wrap_malloc(std::size_t bytes) { return allocate_poisoned(0, bytes); }

void* wrap_aligned_alloc(std::size_t alignment, std::size_t bytes) {
  return allocate_poisoned(alignment, bytes);
}

int wrap_posix_memalign(void** result, std::size_t alignment, std::size_t bytes) {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* allocation = allocate_poisoned(alignment, bytes);
  if (allocation == nullptr) return ENOMEM;
  *result = allocation;
  return 0;
}

void* wrap_calloc(std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
  heap_will_grow(bytes);
  return remember(__libc_calloc(1, padded(bytes)), bytes);
}

void* wrap_realloc(void* allocation, std::size_t bytes) {
  if (allocation == nullptr) return wrap_malloc(bytes);
  const std::size_t before = heap_allocation_bytes(word(allocation));
  forget(allocation);
  being_freed = word(allocation);
  count_release(allocation);
  heap_will_grow(bytes);
  void* moved = __libc_realloc(allocation, padded(bytes));
  being_freed = 0;
  if (before != 0) poison(moved, before, bytes);
  return remember(moved, bytes);
}

void wrap_free(void* allocation) {
  forget(allocation);
  being_freed = word(allocation);
  count_release(allocation);
  __libc_free(allocation);
  being_freed = 0;
}

}  // namespace workbook::runtime
