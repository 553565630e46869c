// What `verify --mutants` prints for a cell.
#pragma once

#include <cstddef>
#include <string>

#include "mutation/analysis.hpp"
#include "report/terminal/style.hpp"

namespace workbook::cli {

std::string mutants_text(const Cell& cell, const mutation::Analysis& analysis, std::size_t id_width,
                         const Style& style);

}  // namespace workbook::cli
