// For a program that a build system linked to NVIDIA's own libraries. The grader preloads the
// stand-in, which then comes before every shared library, but not before a static one.
#pragma once

namespace workbook::runtime {

/// If the stand-in is preloaded, makes each CUDA function inside the executable jump to ours, and
/// keeps the programs that this one starts from preloading it too.
void displace_static_runtime();

}  // namespace workbook::runtime
