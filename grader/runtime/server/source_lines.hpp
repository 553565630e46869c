// Turns the call numbers in findings into the student's own lines and names.
#pragma once

#include <set>

#include "runtime/server/call_sites.hpp"
#include "runtime/server/host_run.hpp"

namespace workbook::runtime {

/// Replaces each kHostCallFile line and each placeholder name, and groups the findings again.
/// It runs addr2line, so it does nothing unless there is one to replace. `observed` are the calls
/// whose allocations go in `outcome.array_names`.
void resolve_call_sites(HostOutcome& outcome, const CallSites& sites, const Compiled& program,
                        const std::set<int>& observed, bool sandboxed);

}  // namespace workbook::runtime
