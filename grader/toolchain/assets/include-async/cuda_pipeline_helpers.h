// Stands in front of NVIDIA's header of this name. Before compute capability 8.0 that makes an
// asynchronous copy a plain one, which would hide a missing wait from the simulator. So it is
// read as if for 8.0, and writes cp.async. See ptx/async_copy.hpp for what a real GPU gets.
#pragma once
#pragma GCC system_header

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800

// What NVIDIA's header includes must see the true architecture.
#include <stdint.h>

#include <cassert>

#pragma push_macro("__CUDA_ARCH__")
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 800
#include_next <cuda_pipeline_helpers.h>
#pragma pop_macro("__CUDA_ARCH__")

// Barrier objects are software here, and cannot track a copy. The thread waits for it instead.
_CUDA_PIPELINE_BEGIN_INTERNAL_NAMESPACE
inline __device__ void pipeline_arrive_on_by_waiting(uint64_t*) {
  pipeline_commit();
  pipeline_wait_prior<0>();
}
_CUDA_PIPELINE_END_INTERNAL_NAMESPACE
#define pipeline_arrive_on pipeline_arrive_on_by_waiting

#else
#include_next <cuda_pipeline_helpers.h>
#endif
