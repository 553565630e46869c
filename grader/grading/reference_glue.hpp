// The C++ that the grader puts around a cell's reference.cpp.
#pragma once

#include <string>

#include "course/cell.hpp"

namespace workbook {

std::string reference_preamble(const Cell& cell);
/// Defines workbook_compute, and for a cell with a checker workbook_check.
std::string reference_trailer(const Cell& cell);

/// As in "void reference(In<float> x, Out<float> y, int n)", and the checker's after it.
std::string reference_signature(const Cell& cell);

}  // namespace workbook
