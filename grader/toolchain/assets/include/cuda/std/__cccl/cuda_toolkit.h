// Stands in front of CCCL's header of this name, which refuses a runtime of another release than
// nvcc's. Installing PyTorch beside our wheel brings a later runtime, which works if it is of the
// same major release.
#include <cuda/std/__cccl/compiler.h>

#pragma push_macro("_CCCL_CUDACC_EQUAL")
#undef _CCCL_CUDACC_EQUAL
#define _CCCL_CUDACC_EQUAL(major, minor) (__CUDACC_VER_MAJOR__ == (major))
#include_next <cuda/std/__cccl/cuda_toolkit.h>
#pragma pop_macro("_CCCL_CUDACC_EQUAL")
