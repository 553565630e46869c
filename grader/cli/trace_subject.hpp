// Works out from the command line what `trace` is to run, and runs it.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "debug/tracing.hpp"

namespace workbook::cli {

struct Traced {
  std::string title;      ///< The cell, or the program's first file.
  std::string case_name;  ///< Empty for a program.
  debug::TraceRequest request;
  debug::TraceResult result;
};

/// Throws Error for wrong usage. A thread that does not exist only leaves the trace out.
Traced trace_subject(const Arguments& arguments, debug::TraceDetail detail);

}  // namespace workbook::cli
