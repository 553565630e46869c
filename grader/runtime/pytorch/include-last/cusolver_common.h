// For a toolkit without cuSOLVER: ATen/cuda/CUDAContext.h names this type.
#pragma once

enum cusolverStatus_t { CUSOLVER_STATUS_SUCCESS };
