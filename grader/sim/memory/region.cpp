#include "sim/memory/region.hpp"

#include <algorithm>

namespace workbook::sim {

void Region::draw_on(MemoryBudget* budget) {
  charge = MemoryCharge(budget, "", array.name);
  defined.charge = charge.another("the record of what is unwritten in ");
  touched = decltype(touched)(array.bytes);
  touch(0, 0);
}

void Region::touch(std::uint64_t offset, std::uint64_t bytes) {
  if (shared_with_host) return;
  touched.add(offset, bytes);
  // What starts unwritten has a tag for each byte.
  const std::uint64_t copies = kind == Kind::variable ? 1 : 2;
  charge.set(copies * resident_bytes(touched.items()) + kRegionOverhead);
}

void Region::copy_bytes_of(const Region& other) {
  constexpr std::uint64_t kPage = decltype(touched)::kPageItems;
  for (std::uint64_t offset = 0; offset < array.bytes; offset += kPage) {
    if (!other.touched.has(offset)) continue;
    const std::uint64_t bytes = std::min(kPage, array.bytes - offset);
    touch(offset, bytes);
    std::copy_n(other.data + offset, bytes, data + offset);
  }
}

}  // namespace workbook::sim
