// Whether a compile that left some of the source out failed for that reason.
#pragma once

#include "extension/preprocessed.hpp"
#include "toolchain/nvcc/object_build.hpp"

namespace workbook::extension {

/// Whether the first error is sure to be one in `whole` too, as bad syntax is, or a name that
/// nothing there declares.
bool is_users_mistake(const ToolReport& report, const Passes& whole);

}  // namespace workbook::extension
