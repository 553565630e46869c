// The timings of `grader bench`, as a table and as JSON.
#pragma once

#include <string>

#include "report/terminal/printer.hpp"
#include "timing/bench.hpp"

namespace workbook::report {

std::string bench_text(const timing::BenchResult& result, const TerminalPrinter& printer);
std::string to_json(const timing::BenchResult& result);

}  // namespace workbook::report
