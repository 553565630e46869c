// What a kernel's parameters are called, and what they point to. PTX has only their sizes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "device/device.hpp"

namespace workbook::extension {

/// One for each parameter, or none if `source` does not show them, as when a macro writes the
/// kernel. A name may be empty.
std::vector<std::string> parameter_names(std::string_view source, const KernelInfo& kernel);

/// For each, the size of the number that it points to; 0 for any other type.
std::vector<std::uint32_t> pointee_bytes(const KernelInfo& kernel);

}  // namespace workbook::extension
