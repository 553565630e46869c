// The GpuDevice itself: it borrows a worker for as long as it lives.
#pragma once

#include <chrono>
#include <memory>

#include "gpu/gpu_device.hpp"

namespace workbook::gpu {

std::unique_ptr<GpuDevice> make_hardware_device(std::shared_ptr<WorkerPool> workers,
                                                std::chrono::milliseconds launch_limit);

}  // namespace workbook::gpu
