// For a toolkit without cuSOLVER: ATen/cuda/CUDAContext.h names this type.
#pragma once

using cusolverDnHandle_t = struct cusolverDnContext*;
