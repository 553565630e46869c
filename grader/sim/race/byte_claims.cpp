#include "sim/race/byte_claims.hpp"

namespace workbook::sim {

ByteClaims::Page* ByteClaims::add(std::uint64_t key) {
  if (2 * pages_.size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), {});
    --shift_;
    pages_.for_each([&](Page& page) { slots_[page.slot = slot_of(page.key)] = {page.key, &page}; });
  }
  const std::uint32_t slot = slot_of(key);
  // In place: a copy would have to wait for these stores.
  Page& page = pages_.push_back({});
  page.key = key;
  page.slot = slot;
  slots_[slot] = {key, &page};
  return &page;
}

bool ByteClaims::absorb(ByteClaims& other) {
  // A launch's table is far larger than the cache. These loads, unlike the merges, can overlap.
  other.pages_.for_each(
      [&](const Page& from) { __builtin_prefetch(&slots_[first_slot_of(from.key)]); });
  std::uint64_t conflicts = 0;
  other.pages_.for_each([&](const Page& from) {
    Page& to = *find(from.key, true);
    for (std::size_t word = 0; word < to.touched.size(); ++word) {
      conflicts |=
          (to.touched[word] & from.written[word]) | (to.written[word] & from.touched[word]);
      to.touched[word] |= from.touched[word];
      to.written[word] |= from.written[word];
    }
  });
  other.clear();
  return conflicts != 0;
}

void ByteClaims::clear() {
  pages_.for_each([&](const Page& page) { slots_[page.slot] = {}; });
  pages_.clear();
  latest_key_ = 0;
}

}  // namespace workbook::sim
