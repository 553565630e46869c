// The timings of `grader bench`, as a table and as JSON.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "grading/result.hpp"
#include "report/terminal/printer.hpp"

namespace workbook::report {

std::string bench_text(const BenchResult& result, const TerminalPrinter& printer);
nlohmann::ordered_json json_of(const BenchResult& result, std::uint64_t seed);

}  // namespace workbook::report
