// Estimates an answer to a cell at the cell's benchmark size, beside the model answer.
#pragma once

#include <optional>

#include "device/card.hpp"
#include "grading/grade.hpp"

namespace workbook::estimate {

/// `options.backends.checking` is the plain simulator. Nothing unless the answer ran for `result`.
std::optional<CellProfile> profile_cell(const Toolkit& toolkit, const Card& card, const Cell& cell,
                                        const GradeOptions& options, const CellResult& result);

}  // namespace workbook::estimate
