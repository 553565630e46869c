#include "sim/execution/staging.hpp"

namespace workbook::sim {

UndefinedBits Staging::undefined(std::size_t at, std::uint32_t bytes) const {
  UndefinedBits value;
  for (std::uint32_t byte = 0; any_undefined() && byte < bytes; ++byte) {
    if (origins_[at + byte] == kDefined) continue;
    if (!value || !is_computed(value.origin)) value.origin = origins_[at + byte];
    value.bits |= std::uint64_t{0xff} << 8 * byte;
  }
  return value;
}

void Staging::set_undefined(std::size_t at, std::uint32_t bytes, UndefinedBits value) {
  if (!value && !any_undefined()) return;
  origins_.resize(bytes_.size(), kDefined);
  for (std::uint32_t byte = 0; byte < bytes; ++byte) {
    origins_[at + byte] = (value.bits >> 8 * byte & 0xff) == 0xff ? value.origin : kDefined;
  }
}

void Staging::swap(std::size_t first, std::size_t second, std::uint32_t bytes) {
  std::swap_ranges(&bytes_[first], &bytes_[first] + bytes, &bytes_[second]);
  if (any_undefined())
    std::swap_ranges(&origins_[first], &origins_[first] + bytes, &origins_[second]);
}

void Staging::take_undefined(const Issuer& by, Place from, std::size_t at, std::uint32_t bytes) {
  const std::uint32_t step = std::min<std::uint32_t>(
      by.instruction.memory() != nullptr ? by.instruction.memory()->element_bytes : 1, bytes);
  for (std::uint32_t done = 0; done < bytes; done += step) {
    const std::uint32_t here = std::min(step, bytes - done);
    set_undefined(at + done, here,
                  load_undefined(by, {from.region, from.offset + done, from.lane}, here));
  }
}

LaneMask Staging::give(Checks& checks, const Issuer& by, const Footprint& footprint,
                       std::uint32_t bytes, std::size_t first, std::size_t step) {
  Region& region = *footprint.region;
  const bool is_global = region.array.space == MemorySpace::global;
  if (is_global) prepare_write(by.block.launch, footprint, bytes);
  bool defines = any_undefined();
  LaneMask unchanged = 0;
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    const std::uint32_t offset = footprint.offsets[lane];
    const std::size_t at = first + lane * step;
    if (std::memcmp(region.data + offset, data() + at, bytes) == 0) unchanged |= lane_bit(lane);
    copy_bytes(region.data + offset, data() + at, bytes);
    if (!region.defined.are_defined(offset, bytes)) {
      region.defined.set(offset, bytes, kDefined);
      defines = true;
    }
    for (std::uint32_t i = 0; any_undefined() && i < bytes; ++i) {
      if (const UndefinedBits value = undefined(at + i, 1))
        store_undefined(checks, by, {region, offset + i, lane}, 1, value);
    }
  }
  if (unchanged != footprint.lanes) by.block.note_change(region);
  if (is_global && (defines || unchanged != footprint.lanes)) by.block.launch.changed_memory = true;
  return unchanged;
}

}  // namespace workbook::sim
