// Reads the names of a kernel's parameters from its source. PTX has only their numbers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "device/device.hpp"

namespace workbook::extension {

/// One for each parameter, or none if `source` does not show them, as when a macro writes the
/// kernel. A name may be empty.
std::vector<std::string> parameter_names(std::string_view source, const KernelInfo& kernel);

}  // namespace workbook::extension
