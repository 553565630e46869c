// A list to append to. Unlike a vector it never moves what it holds, and a long one takes huge
// pages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "sim/base/zeroed_buffer.hpp"

namespace workbook::sim {

/// `T` is plain data.
template <typename T>
class ChunkedList {
 public:
  T& push_back(const T& item) {
    if (next_ == end_) [[unlikely]]
      begin_chunk();
    ++size_;
    return *next_++ = item;
  }
  std::size_t size() const { return size_; }

  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t chunk = 0, left = size_; left > 0; ++chunk) {
      const std::size_t count = std::min(left, capacity_of(chunk));
      for (T& item : std::span(chunks_[chunk].get(), count)) visit(item);
      left -= count;
    }
  }

  /// It keeps its memory.
  void clear() {
    size_ = chunks_in_use_ = 0;
    next_ = end_ = nullptr;
  }

 private:
  static std::size_t capacity_of(std::size_t chunk) {
    constexpr std::size_t kSmallChunks = 8, kHugePage = 2 << 20;
    return chunk < kSmallChunks ? std::size_t{32} << chunk : kHugePage / sizeof(T);
  }

  [[gnu::noinline]] void begin_chunk() {
    const std::size_t capacity = capacity_of(chunks_in_use_);
    if (chunks_in_use_ == chunks_.size()) chunks_.push_back(make_zeroed<T>(capacity));
    next_ = chunks_[chunks_in_use_++].get();
    end_ = next_ + capacity;
  }

  std::vector<ZeroedBuffer<T>> chunks_;
  T *next_ = nullptr, *end_ = nullptr;
  std::size_t size_ = 0, chunks_in_use_ = 0;
};

}  // namespace workbook::sim
