// Carries undefined bits through registers and memory, and announces where they matter.
#pragma once

#include <cstdint>

#include "sim/checks/checks.hpp"
#include "sim/machine/events.hpp"

namespace workbook::sim {

/// Before `instruction` runs, while the frame has any undefined register. It sees to all of
/// arithmetic, and to the steering operands of other instructions.
void follow_undefined(WarpState& warp, Checks& checks, const Instruction& instruction,
                      LaneMask lanes);

/// A place in an array that one lane touches.
struct Place {
  Region& region;
  std::uint32_t offset;  ///< In its storage.
  std::uint32_t lane;
};

UndefinedBits load_undefined(const Issuer& by, Place place, std::uint32_t bytes);
/// For one element of a load's vector.
[[gnu::noinline]] void load_undefined_lanes(UndefinedRegisters& registers, const Issuer& by,
                                            const Footprint& footprint, std::uint32_t element,
                                            std::uint32_t bytes);
[[gnu::noinline]] void store_undefined(Checks& checks, const Issuer& by, Place place,
                                       std::uint32_t bytes, UndefinedBits value);

}  // namespace workbook::sim
