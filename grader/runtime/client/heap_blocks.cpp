#include "runtime/client/heap_blocks.hpp"

#include <atomic>
#include <cstddef>

#include "runtime/client/connection.hpp"

extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_realloc(void* block, std::size_t bytes);
void __libc_free(void* block);
}

namespace workbook::runtime {
namespace {

// A slot is one word, and so needs no lock: the upper bits of a block's address, and its size.
// With the slot's number they give the whole address. A larger block takes a smaller one's slot.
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

void* remember(void* block, Word bytes) {
  const Address start = word(block);
  if (block != nullptr && fits_a_slot(start) && bytes <= kSizeMask &&
      bytes >= (slot_of(start).load(std::memory_order_relaxed) & kSizeMask)) {
    slot_of(start).store(start >> kTagStart << kSizeBits | bytes, std::memory_order_relaxed);
  }
  return block;
}

void forget(void* block) {
  if (heap_block_bytes(word(block)) != 0) slot_of(word(block)).store(0, std::memory_order_relaxed);
}

}  // namespace

std::uint64_t heap_block_bytes(Address start) {
  const Word slot = slot_of(start).load(std::memory_order_relaxed);
  return fits_a_slot(start) && slot >> kSizeBits == start >> kTagStart ? slot & kSizeMask : 0;
}

// These take their symbols by labels, as the C library's headers declare the names.
WORKBOOK_EXPORT void* wrap_malloc(std::size_t bytes) __asm__("malloc");
WORKBOOK_EXPORT void* wrap_calloc(std::size_t count, std::size_t bytes) __asm__("calloc");
WORKBOOK_EXPORT void* wrap_realloc(void* block, std::size_t bytes) __asm__("realloc");
WORKBOOK_EXPORT void wrap_free(void* block) __asm__("free");

void* wrap_malloc(std::size_t bytes) { return remember(__libc_malloc(bytes), bytes); }

void* wrap_calloc(std::size_t count, std::size_t bytes) {
  return remember(__libc_calloc(count, bytes), count * bytes);
}

void* wrap_realloc(void* block, std::size_t bytes) {
  forget(block);
  return remember(__libc_realloc(block, bytes), bytes);
}

void wrap_free(void* block) {
  forget(block);
  __libc_free(block);
}

}  // namespace workbook::runtime
