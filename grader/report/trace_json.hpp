// A trace as JSON: see docs/json.md.
#pragma once

#include <string>

#include "debug/tracing.hpp"

namespace workbook::report {

/// `case_name` is empty for a program. With `lanes_of`, each step has that variable by lane too.
std::string trace_json(const debug::TraceResult& result, const std::string& case_name,
                       const std::string& lanes_of);

}  // namespace workbook::report
