#include "runtime/server/pitch_check.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

namespace workbook::runtime {
namespace {

constexpr const char* kHowToFindARow =
    "The pitch is in bytes: row y starts at (char*)base + y * pitch, which is further on than y * "
    "width elements.";

}  // namespace

void PitchCheck::add(const ProgramAllocation& allocation) {
  pitched_[allocation.start] = {allocation.name, allocation.bytes, allocation.pitch,
                                allocation.row_bytes};
}

bool PitchCheck::should_watch(const std::string& kernel) {
  constexpr int kWatchedLaunches = 4;
  if (pitched_.empty() || launches_[kernel] == kWatchedLaunches) return false;
  ++launches_[kernel];
  return true;
}

void PitchCheck::begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) {
  in_launch_ = {.kind = FindingKind::out_of_bounds,
                .severity = Severity::note,
                .kernel = kernel,
                .grid = grid,
                .block = block};
}

void PitchCheck::observe(const WarpAccess& access) {
  const auto found = pitched_.find(access.array.address);
  if (found == pitched_.end() || notes_.contains(access.where)) return;
  const Pitched& array = found->second;
  for (LaneMask lanes = access.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const auto offset = static_cast<std::uint64_t>(access.offsets[lane]);
    if (offset >= array.bytes || offset % array.pitch < array.row_bytes) continue;
    Finding& note = notes_[access.where] = in_launch_;
    note.where = access.where;
    note.message = fmt::format(
        "{} of the padding after row {} of {}, whose rows have {} bytes and lie {} apart",
        access.type == AccessType::load ? "read" : "write", offset / array.pitch, array.name,
        array.row_bytes, array.pitch);
    note.advice = kHowToFindARow;
    note.thread = {note.grid.position(access.block),
                   note.block.position(access.first_thread + lane)};
    return;
  }
}

void PitchCheck::conclude(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    if (finding.kind != FindingKind::out_of_bounds || !finding.element ||
        finding.element->length == 0)
      continue;
    const ArrayElement& element = *finding.element;
    const auto index = static_cast<std::uint64_t>(element.index);
    for (const auto& [start, array] : pitched_) {
      // With the pitch taken for a number of elements, the index would be of a real row and column.
      if (array.name == element.array && index < array.bytes &&
          index % array.pitch * (array.bytes / element.length) < array.row_bytes) {
        finding.advice = kHowToFindARow;
      }
    }
  }
  for (auto& [where, note] : std::exchange(notes_, {})) findings.push_back(std::move(note));
}

}  // namespace workbook::runtime
