#include "sim/base/zeroed_buffer.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace workbook::sim {
namespace {

constexpr std::size_t kHugePage = 2 << 20;

bool wants_huge_pages(std::size_t bytes) { return bytes >= kHugePage / 2; }
std::size_t whole_huge_pages(std::size_t bytes) { return (bytes + kHugePage - 1) & -kHugePage; }

}  // namespace

std::size_t resident_bytes(std::size_t bytes) {
  return wants_huge_pages(bytes) ? whole_huge_pages(bytes) : bytes;
}

void* allocate_zeroed(std::size_t bytes) {
  if (!wants_huge_pages(bytes)) {
    void* memory = std::calloc(bytes + 1, 1);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
  }
  // Faulting small pages in would take longer than most kernels; huge ones must be aligned.
  const std::size_t length = whole_huge_pages(bytes);
  void* mapped = ::mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const std::size_t before = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  char* aligned = static_cast<char*>(mapped) + before;
  if (before != 0) ::munmap(mapped, before);
  ::munmap(aligned + length, kHugePage - before);
  ::madvise(aligned, length, MADV_HUGEPAGE);
  return aligned;
}

void ReleaseZeroed::operator()(void* memory) const {
  if (wants_huge_pages(bytes)) {
    ::munmap(memory, whole_huge_pages(bytes));
  } else {
    std::free(memory);
  }
}

}  // namespace workbook::sim
