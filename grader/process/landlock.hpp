// Landlock: the kernel's rules on which files a process may open. It needs no privilege.
#pragma once

#include <filesystem>
#include <vector>

#include "storage/descriptor.hpp"

namespace workbook {

/// The kernel's Landlock version; 0 if it has none.
int landlock_version();

/// Rules that allow reading and running `readable`, writing plain files in `scratch`, and nothing
/// else that this kernel can deny. Paths that do not exist are skipped. Throws Error.
Descriptor make_landlock_rules(const std::vector<std::filesystem::path>& readable,
                               const std::filesystem::path& scratch);

/// Binds the calling process for good. One system call, so safe after vfork.
bool enter_landlock(const Descriptor& rules);

}  // namespace workbook
