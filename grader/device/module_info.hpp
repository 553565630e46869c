// Reads from parsed PTX what every device tells of it: its kernels, and their source lines.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "ptx/module.hpp"

namespace workbook {

/// The innermost of a location's inlined calls that is in one of the student's `files`; a line 0
/// when none is.
SourceLine student_line(const ptx::Module& module, const std::map<std::string, std::string>& files,
                        std::uint32_t location);

std::vector<KernelInfo> describe_kernels(const ptx::Module& module, const ModuleSource& source);

}  // namespace workbook
