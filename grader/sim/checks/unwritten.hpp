// Follows values that nothing has written. Correct kernels load and copy padding that they never
// use, so such a value is an error only when it decides a branch or an address, or when something
// computed from it reaches global memory.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/execution/warp.hpp"

namespace workbook::sim {

/// Before `instruction` runs, while the frame has any unwritten register.
void follow_unwritten(Warp& warp, const Instruction& instruction, LaneMask lanes);

/// A place in an array that one lane touches.
struct Place {
  Region& region;
  std::uint32_t offset;  ///< In its storage.
  std::uint32_t lane;
};

/// The state of what `instruction` loads.
UnwrittenBits load_marks(Warp& warp, const Instruction& instruction, Place place,
                         std::uint32_t bytes);
/// Marks what `instruction` stores, or reports it.
[[gnu::noinline]] void store_marks(Warp& warp, const Instruction& instruction, Place place,
                                   std::uint32_t bytes, UnwrittenBits value);

Mark mark_of_unset_register(LaunchRun& run, std::uint32_t line);
/// For what a shuffle reads from a lane that takes no part.
Mark mark_of_absent_lane(Warp& warp, Site site, std::uint32_t lane, std::uint32_t absent);

/// `use` ends the sentence, as in "and it decides a branch".
void report_unwritten(Warp& warp, const Instruction& instruction, std::uint32_t lane, Mark mark,
                      std::string_view use, Severity severity = Severity::error);

}  // namespace workbook::sim
