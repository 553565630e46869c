// Turns the addresses of a warp's access into passes over banks, and sectors of cache lines.
#pragma once

#include <vector>

#include "device/profiler.hpp"
#include "estimate/trace.hpp"

namespace workbook::estimate {

/// Appends its lines to `lines`.
TracedAccess coalesce(const Profiler::Access& access, const InstructionInfo& instruction,
                      std::vector<LineUse>& lines);

}  // namespace workbook::estimate
