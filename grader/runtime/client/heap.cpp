#include "runtime/client/heap.hpp"

#include <atomic>
#include <cstddef>

#include "runtime/client/connection.hpp"

extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* allocation, std::size_t bytes);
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

bool fits_a_slot(Address start) {
  return start % (1 << kAlignmentBits) == 0 && start >> kAddressBits == 0;
}

std::atomic<Word>& slot_of(Address start) {
  return slots[(start >> kAlignmentBits ^ start >> kTagStart) % (1 << kSlotBits)];
}

void* remember(void* allocation, Word bytes) {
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

}  // namespace

std::uint64_t heap_allocation_bytes(Address start) {
  const Word slot = slot_of(start).load(std::memory_order_relaxed);
  return fits_a_slot(start) && slot >> kSizeBits == start >> kTagStart ? slot & kSizeMask : 0;
}

// These take their symbols by labels, as the C library's headers declare the names.
WORKBOOK_EXPORT void* wrap_malloc(std::size_t bytes) __asm__("malloc");
WORKBOOK_EXPORT void* wrap_calloc(std::size_t count, std::size_t bytes) __asm__("calloc");
WORKBOOK_EXPORT void* wrap_realloc(void* allocation, std::size_t bytes) __asm__("realloc");
WORKBOOK_EXPORT void wrap_free(void* allocation) __asm__("free");

void* wrap_malloc(std::size_t bytes) { return remember(__libc_malloc(bytes), bytes); }

void* wrap_calloc(std::size_t count, std::size_t bytes) {
  return remember(__libc_calloc(count, bytes), count * bytes);
}

void* wrap_realloc(void* allocation, std::size_t bytes) {
  forget(allocation);
  return remember(__libc_realloc(allocation, bytes), bytes);
}

void wrap_free(void* allocation) {
  forget(allocation);
  __libc_free(allocation);
}

}  // namespace workbook::runtime
