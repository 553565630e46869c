// Chooses the part of a trace that fits a page: the trouble first, then the edges, then the rest.
#pragma once

#include <cstddef>
#include <vector>

#include "page/trace.hpp"

namespace workbook::page {

/// About `bytes` of JSON. It has only the arrays, sites and patterns that its steps use.
Trace excerpt(const Trace& trace, const std::vector<Finding>& findings, std::size_t bytes);

}  // namespace workbook::page
