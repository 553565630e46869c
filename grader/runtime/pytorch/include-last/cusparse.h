// For a toolkit without cuSPARSE: ATen/cuda/CUDAContext.h names these types.
#pragma once

using cusparseHandle_t = struct cusparseContext*;
enum cusparseStatus_t { CUSPARSE_STATUS_SUCCESS };
