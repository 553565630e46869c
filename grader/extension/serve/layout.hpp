// The bytes that a tensor's elements take, given its sizes and strides.
#pragma once

#include <cstdint>
#include <functional>

#include "runtime/pytorch/messages.hpp"

namespace workbook::extension {

using pytorch::Layout;

/// From the first element to the end of the last. UINT64_MAX for a layout that makes no sense.
std::uint64_t reach_of(const Layout& layout);

/// Calls `visit(offset, bytes)` for each run of adjacent elements. Runs may overlap.
void for_each_run(const Layout& layout,
                  const std::function<void(std::uint64_t, std::uint64_t)>& visit);

}  // namespace workbook::extension
