#include "extension/serve/layout.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace workbook::extension {

std::uint64_t reach_of(const Layout& layout) {
  if (layout.rank > Layout::kMostDimensions || layout.element_bytes == 0) return UINT64_MAX;
  std::uint64_t reach = 1;
  for (const auto& [size, stride] : std::span(layout.dimensions, layout.rank)) {
    std::uint64_t further = 0;
    if (size == 0 || __builtin_mul_overflow(size - 1, stride, &further) ||
        __builtin_add_overflow(reach, further, &reach))
      return UINT64_MAX;
  }
  return __builtin_mul_overflow(reach, layout.element_bytes, &reach) ? UINT64_MAX : reach;
}

void for_each_run(const Layout& layout,
                  const std::function<void(std::uint64_t, std::uint64_t)>& visit) {
  std::vector<Layout::Dimension> outer(layout.dimensions, layout.dimensions + layout.rank);
  std::ranges::sort(outer, {}, &Layout::Dimension::stride);
  std::uint64_t run = 1;
  while (!outer.empty() && outer.front().stride <= run) {
    run += (outer.front().size - 1) * outer.front().stride;
    outer.erase(outer.begin());
  }
  std::vector<std::uint64_t> index(outer.size());
  for (std::uint64_t offset = 0;;) {
    visit(offset * layout.element_bytes, run * layout.element_bytes);
    std::size_t turning = 0;
    for (; turning < outer.size() && ++index[turning] == outer[turning].size; ++turning) {
      offset -= (outer[turning].size - 1) * outer[turning].stride;
      index[turning] = 0;
    }
    if (turning == outer.size()) return;
    offset += outer[turning].stride;
  }
}

}  // namespace workbook::extension
