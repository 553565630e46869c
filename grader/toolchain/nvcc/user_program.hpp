// Builds the program that `run` is given, through the cache, as `grader nvcc` would.
#pragma once

#include "toolchain/compiler.hpp"

namespace workbook {

/// `compile`, for a request with `nvcc_flags`.
Compiled compile_user_program(const Toolkit& toolkit, const CompileRequest& request);

}  // namespace workbook
