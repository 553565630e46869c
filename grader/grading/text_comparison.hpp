// Compares a program's text with what is expected: line by line, and numbers by their values.
#pragma once

#include <cstddef>
#include <string>

#include "course/cell.hpp"

namespace workbook {

/// Empty if they agree. Spacing and blank lines do not count, and * in `expected` stands for any
/// one number or word.
std::string text_difference(const std::string& expected, const std::string& got,
                            const ProgramSpec& spec, bool any_order);

bool is_within(const Tolerance& tolerance, double expected, double got);
std::size_t allowed_mismatches(double share, std::size_t values);
/// As in "; 9 of 100 values differ, and 2 may". Empty for a lone one.
std::string mismatch_count_text(std::size_t wrong, std::size_t values, std::size_t allowed);

}  // namespace workbook
