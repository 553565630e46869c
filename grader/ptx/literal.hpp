// Reads PTX's numbers and constant expressions.
#pragma once

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace workbook::ptx {

/// An operand of kind integer, f32 or f64.
Operand parse_constant(Lexer& lexer);

/// The `+8` or `-8` that may follow a name; 0 if there is none.
std::uint64_t parse_offset(Lexer& lexer);

}  // namespace workbook::ptx
