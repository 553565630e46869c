// What to call an allocation: a placeholder at first, and its variable's name when a finding asks.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace workbook::runtime {

std::string placeholder_name(int call);
/// The calls whose placeholders `text` holds.
std::set<int> placeholders_in(std::string_view text);

/// From the source text of the calls that led to an allocation, innermost first: `d_a` from
/// `cudaMalloc((void**)&d_a, bytes);`, but `x` if that is in a function called as `x = upload(v);`.
std::optional<std::string> allocation_name(const std::vector<std::string>& statements);

}  // namespace workbook::runtime
