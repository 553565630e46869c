// How the terminal shows one case.
#pragma once

#include <string>
#include <vector>

#include "report/terminal/printer.hpp"

namespace workbook {

constexpr std::size_t kLongestPrintedLine = 400;

/// Parts of a page, with a blank line before each that is not empty.
std::string sections(const std::vector<std::string>& parts);

/// Its name, its variables and its first launch.
std::string case_heading(const CaseResult& result, const Style& style);

/// `result` is the reported case of `cell`.
std::string case_text(const CellResult& cell, const CaseResult& result,
                      const TerminalPrinter& printer);

}  // namespace workbook
