// Steps through a trace on the whole of a terminal.
#pragma once

#include <string>

#include "debug/tracing.hpp"

namespace workbook::cli {

/// Whether someone is there to press keys.
bool can_view_trace();

/// Until `q`. `trace` has steps. `chosen` is the variable to show across the warp at first, if any,
/// and `last_words` stand under the last step. Returns the signal that ended it, or 0.
int view_trace(const debug::ThreadTrace& trace, const debug::SourceTexts& sources,
               const std::string& chosen, const std::string& last_words);

}  // namespace workbook::cli
