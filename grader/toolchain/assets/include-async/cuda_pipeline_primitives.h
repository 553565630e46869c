// NVIDIA's header would take the helpers from its own folder, so ours are included first.
#pragma once
#pragma GCC system_header

#include <cuda_pipeline_helpers.h>

#include_next <cuda_pipeline_primitives.h>
