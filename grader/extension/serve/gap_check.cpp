#include "extension/serve/gap_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace workbook::extension {

void GapCheck::claim(const Array& array, const Layout& layout) {
  const auto [entry, is_first] = owned_.try_emplace(array.address);
  std::vector<bool>& owned = entry->second;
  if (!is_first && owned.empty()) return;
  for_each_run(layout, [&](std::uint64_t offset, std::uint64_t bytes) {
    if (bytes == array.bytes) return owned.clear();
    owned.resize(array.bytes);
    const auto first = static_cast<std::ptrdiff_t>(layout.start - array.address + offset);
    std::fill_n(owned.begin() + first, bytes, true);
  });
}

bool GapCheck::has_gaps() const {
  return std::ranges::any_of(owned_, [](const auto& entry) { return !entry.second.empty(); });
}

std::vector<Finding> GapCheck::take_findings() {
  std::vector<Finding> findings;
  for (auto& [where, finding] : std::exchange(findings_, {}))
    findings.push_back(std::move(finding));
  return findings;
}

bool GapCheck::wants(MemorySpace space, AccessType type) const {
  return space == MemorySpace::global || (next != nullptr && next->wants(space, type));
}

void GapCheck::begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) {
  if (next != nullptr) next->begin_launch(kernel, grid, block);
  in_launch_ = {.kind = FindingKind::out_of_bounds, .kernel = kernel, .grid = grid, .block = block};
}

void GapCheck::observe(const WarpAccess& access) {
  if (next != nullptr) next->observe(access);
  const Array& array = access.array;
  const auto found = owned_.find(array.allocation_start());
  if (array.space != MemorySpace::global || found == owned_.end()) return;
  const std::vector<bool>& owned = found->second;
  const bool is_load = access.type == AccessType::load;
  for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const std::uint64_t start = array.bytes_before + access.offsets[lane];
    if (start >= owned.size() || access.bytes > owned.size() - start) continue;
    const auto first = owned.begin() + static_cast<std::ptrdiff_t>(start);
    const auto last = first + access.bytes, gap = std::find(first, last, false);
    // A vector load may run on into a row's padding, and an atomic may swap a whole word.
    if (gap == last || (access.type != AccessType::store && std::find(first, last, true) != last))
      continue;
    const std::uint64_t offset = gap - owned.begin();
    const auto [entry, is_first] = findings_.try_emplace(access.where, in_launch_);
    Finding& finding = entry->second;
    if (!is_first) {
      ++finding.count;
      continue;
    }
    const std::uint64_t size = std::max(array.element_bytes, 1U);
    finding.where = access.where;
    finding.element = {array.name, static_cast<std::int64_t>(offset / size), owned.size() / size};
    const bool is_past_end = std::find(gap, owned.end(), true) == owned.end();
    finding.message = fmt::format(
        "out-of-bounds {} of {}[{}], which lies {}", is_load ? "read" : "write", array.name,
        offset / size, is_past_end ? "past the tensor's end" : "between the tensor's own elements");
    finding.advice = is_past_end ? "Does each thread check that it is inside the data?"
                                 : "The tensor is not contiguous. Index it by its strides, or make "
                                   "it contiguous() first.";
    finding.thread = {finding.grid.position(access.block),
                      finding.block.position(access.first_thread + lane)};
  }
}

}  // namespace workbook::extension
