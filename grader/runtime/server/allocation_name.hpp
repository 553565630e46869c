// Finds the name of the variable that an allocation goes to, in the source text.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace workbook::runtime {

/// From the source text of the calls that led to an allocation, innermost first: `d_a` from
/// `cudaMalloc((void**)&d_a, bytes);`, but `x` if that is in a function called as `x = upload(v);`.
std::optional<std::string> allocation_name(const std::vector<std::string>& statements);

}  // namespace workbook::runtime
