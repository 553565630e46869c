// Links an extension's objects and their records into a shared library.
#pragma once

#include <vector>

#include "extension/object.hpp"
#include "extension/request.hpp"

namespace workbook::extension {

/// Writes `request.output`, unless it fails. A function of CUDA's or of PyTorch's CUDA side that no
/// library defines is `unsupported` when it is called.
ToolReport link_library(const std::vector<Object>& objects, const Request& request);

}  // namespace workbook::extension
