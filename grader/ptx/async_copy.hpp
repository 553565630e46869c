// Lowers cp.async for GPUs before compute capability 8.0, which lack it.
#pragma once

#include <string>
#include <string_view>

namespace workbook::ptx {

/// With loads and stores for each copy, and without the commits and waits, line for line. This
/// takes the forms that NVIDIA's <cuda_pipeline.h> writes: no guard, and sizes that are literals.
/// Others stay as they are, for ptxas to refuse.
std::string with_plain_copies(std::string_view text);

}  // namespace workbook::ptx
