// The PTX and the SASS of each source line.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "device/device.hpp"
#include "grading/result.hpp"
#include "toolchain/toolkit.hpp"

namespace workbook {

/// A listing for each kernel that `launches` name, with the functions that it may call.
/// `architecture` is the card's, such as 90. Throws Error if the machine fails.
std::vector<KernelListing> list_kernels(const Toolkit& toolkit,
                                        const std::vector<ModuleSource>& modules,
                                        const std::vector<LaunchRecord>& launches,
                                        int architecture);

/// The same with this nvdisasm, or with PTX alone.
std::vector<KernelListing> list_kernels(const Toolkit& toolkit,
                                        const std::vector<ModuleSource>& modules,
                                        const std::vector<LaunchRecord>& launches, int architecture,
                                        const std::optional<std::filesystem::path>& nvdisasm);

}  // namespace workbook
