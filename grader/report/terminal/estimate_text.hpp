// Estimated times in a terminal, with what limits them and what to try.
#pragma once

#include <string>

#include "grading/result.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// A part for each kernel and shape, and with `with_assembly` the listings. Empty if there is
/// neither.
std::string estimates_text(const ProgramResult& program, bool with_assembly, const Style& style);

/// The answer beside the model answer at the benchmark size, or else its largest case. It begins
/// with a blank line, and is empty for a cell without a profile.
std::string cell_profile_text(const CellResult& cell, bool with_assembly, const Style& style);

}  // namespace workbook
