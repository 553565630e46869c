// Opens the GPU, and decides whether it can run the course's PTX.
#include <fmt/core.h>

#include <cstdio>

#include "gpu/gpu_device.hpp"
#include "gpu/hardware_device.hpp"
#include "gpu/worker_process.hpp"

namespace workbook::gpu {
namespace {

std::string cuda_release(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

void refuse_if_too_old(const Card& card, const std::string& toolkit_version) {
  if (card.compute_capability < kTarget.architecture()) {
    throw Unavailable(
        fmt::format("the GPU is too old: {}. Use one of {} or later, or the simulator",
                    card.describe(), kTarget.name()));
  }
  int major = 0, minor = 0;
  std::sscanf(toolkit_version.c_str(), "%d.%d", &major, &minor);
  const int toolkit = 1000 * major + 10 * minor;
  if (card.driver_cuda < toolkit) {
    throw Unavailable(fmt::format(
        "NVIDIA's driver is too old: it runs code from CUDA up to {0}, and nvcc is {1}. Update the "
        "driver, or set WORKBOOK_NVCC to an nvcc of {0} or earlier",
        cuda_release(card.driver_cuda), cuda_release(toolkit)));
  }
}

}  // namespace

std::string Card::describe() const {
  return fmt::format("{} (compute capability {}.{}, driver for CUDA {})", name,
                     compute_capability / 10, compute_capability % 10, cuda_release(driver_cuda));
}

std::string Card::shortcomings() const {
  std::string text;
  if (!unmapped_gaps) {
    text +=
        "\nIts driver grants no virtual memory management, so an access far out of bounds may go "
        "unseen on it. The simulator sees it.";
  }
  if (!concurrent_managed_access) {
    text +=
        "\nIt has no concurrent managed access. Checks need none, but a program on NVIDIA's "
        "runtime must synchronize before its host code touches managed memory.";
  }
  return text;
}

Gpu::Gpu(const std::string& toolkit_version) : workers_(std::make_shared<WorkerPool>()) {
  std::unique_ptr<WorkerProcess> worker = workers_->take();
  card_ = worker->card();
  refuse_if_too_old(card_, toolkit_version);
  workers_->give_back(std::move(worker));
}

std::unique_ptr<GpuDevice> Gpu::make_device(std::chrono::milliseconds launch_limit) const {
  return make_hardware_device(workers_, launch_limit);
}

Probe probe(const std::string& toolkit_version) {
  try {
    return {.card = Gpu(toolkit_version).card()};
  } catch (const Unavailable& unavailable) {
    return {.problem = unavailable.what()};
  }
}

}  // namespace workbook::gpu
