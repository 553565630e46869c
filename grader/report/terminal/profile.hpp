// What each source line of a kernel cost: sectors, bank conflicts and divergence.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/terminal/style.hpp"
#include "runtime/server/kernel_totals.hpp"

namespace workbook {

/// A table for each kernel. `texts` are the sources, by the path that lines name.
std::string profile_text(const std::vector<KernelTotals>& kernels,
                         const std::map<std::string, std::string>& texts, const Style& style);

}  // namespace workbook
