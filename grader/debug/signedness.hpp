// Which of a function's integer instructions are signed in the source. PTX adds and multiplies
// signed and unsigned numbers with the same instruction, but only the first can overflow.
#pragma once

#include <vector>

#include "debug/debug_module.hpp"

namespace workbook::debug {

/// By instruction: whether the variables and conversions round it say signed, and none unsigned.
std::vector<bool> signed_instructions(const DebugModule& module, const FunctionMap& map);

}  // namespace workbook::debug
