// The rules on the compiled code of the kernels that were launched.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "course/measures.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

/// No kernel may hold code from a header in a folder that has one of these names.
std::optional<Finding> check_no_library(std::span<const std::string> libraries,
                                        const Compiled& program,
                                        std::span<const MeasuredLaunch> launches);

/// The kernels must be at least `least` different instances of one template, and nothing else.
std::optional<Finding> check_template_instances(std::size_t least,
                                                std::span<const MeasuredLaunch> launches);

/// The host's code and a kernel must both hold code from one definition of `function`.
std::optional<Finding> check_host_and_device(const std::string& function, const Compiled& program,
                                             std::span<const MeasuredLaunch> launches,
                                             bool sandboxed);

}  // namespace workbook
