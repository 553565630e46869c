// A program's CUDA arrays, and its texture and surface objects.
#pragma once

namespace workbook::runtime {

class CudaArrays {};

}  // namespace workbook::runtime
