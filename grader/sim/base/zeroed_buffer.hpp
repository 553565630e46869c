// A buffer of zeros whose pages cost nothing until they are touched.
#pragma once

#include <cstddef>
#include <memory>

namespace workbook::sim {

struct ReleaseZeroed {
  std::size_t bytes = 0;
  void operator()(void* memory) const;
};

template <typename T>
using ZeroedBuffer = std::unique_ptr<T[], ReleaseZeroed>;

/// The most memory that a buffer of this size can take.
std::size_t resident_bytes(std::size_t bytes);

/// Throws std::bad_alloc.
void* allocate_zeroed(std::size_t bytes);

template <typename T>
ZeroedBuffer<T> make_zeroed(std::size_t count) {
  return {static_cast<T*>(allocate_zeroed(count * sizeof(T))), ReleaseZeroed{count * sizeof(T)}};
}

}  // namespace workbook::sim
