// The barriers of a function, and the code that follows each.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/control_flow.hpp"
#include "ptx/module.hpp"

namespace workbook::ptx {

struct BarrierPlace {
  std::uint32_t at = 0;  ///< A barrier of the whole block, or a call that may lead to one.
  /// By instruction: it stands after the barrier, can be reached from it, and does more than leave.
  std::vector<bool> follows;
};

/// It relies on a -G build, which keeps code in the order of the source.
std::vector<BarrierPlace> barrier_places_of(const Module& module, const Function& function,
                                            const ControlFlow& flow);

/// Whether a thread that leaves the barrier at `at` may write shared memory before it comes to the
/// next barrier of the whole block.
bool may_write_shared_after(const Function& function, const ControlFlow& flow, std::uint32_t at);

}  // namespace workbook::ptx
