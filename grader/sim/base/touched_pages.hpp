// Which parts of a large zeroed buffer have been written, and so take memory.
#pragma once

#include <cstdint>
#include <vector>

namespace workbook::sim {

/// A page is 2^`Shift` items: a whole number of huge pages, whatever the machine's own are.
template <int Shift>
class TouchedPages {
 public:
  static constexpr std::uint64_t kPageItems = std::uint64_t{1} << Shift;

  /// A buffer of one page counts as touched from the start.
  explicit TouchedPages(std::uint64_t items = 0) {
    if (items > kPageItems) {
      pages_.resize(untouched_ = (items + kPageItems - 1) >> Shift);
    } else {
      items_ = items;
    }
  }

  bool are_all() const { return untouched_ == 0; }
  bool has(std::uint64_t item) const { return are_all() || pages_[item >> Shift] != 0; }
  /// In the touched pages.
  std::uint64_t items() const { return items_; }

  void add(std::uint64_t first, std::uint64_t count) {
    if (are_all() || count == 0) return;
    for (std::uint64_t page = first >> Shift; page <= (first + count - 1) >> Shift; ++page) {
      if (pages_[page] != 0) continue;
      pages_[page] = 1;
      items_ += kPageItems;
      --untouched_;
    }
  }

 private:
  std::vector<std::uint8_t> pages_;
  std::uint64_t untouched_ = 0, items_ = 0;
};

}  // namespace workbook::sim
