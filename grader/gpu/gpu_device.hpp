// The gpu device: runs PTX on real hardware, through NVIDIA's driver in a worker process.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "device/device.hpp"
#include "gpu/matmul_kind.hpp"
#include "storage/error.hpp"

namespace workbook::gpu {

/// There is no GPU that can run the course's PTX. The message names the cause and the remedy.
class Unavailable : public Error {
 public:
  using Error::Error;
};

struct Card {
  std::string name;
  int compute_capability = 0;  ///< 90 is 9.0.
  int driver_cuda = 0;         ///< The newest CUDA that the driver runs: 13000 is 13.0.
  std::uint64_t memory_bytes = 0;
  bool unmapped_gaps = true;  ///< Between allocations. That takes virtual memory management.
  bool concurrent_managed_access = true;

  /// Such as "NVIDIA H100 80GB HBM3 (compute capability 9.0, driver for CUDA 13.0)".
  std::string describe() const;
  /// What its driver cannot do and what follows from that, as a line for each, after a newline.
  std::string shortcomings() const;
};

/// Allocations hold poison until written, and lie between guard zones: a store into one is an
/// `out-of-bounds` finding. There are no counters, no race checks and no calls to an observer.
/// Once a launch has faulted or timed out, reads give poison and launches fail in the same way.
class GpuDevice : public Device {
 public:
  /// Empties the L2 cache, and times each launch, copy and fill from now on with events.
  virtual void start_timing() = 0;
  /// The seconds that the GPU has spent on them.
  virtual double stop_timing() = 0;
  /// False if neither the toolkit in the folder `toolkit` nor the system has cuBLAS.
  virtual bool multiply_with_cublas(const std::string& toolkit, DevicePointer a, DevicePointer b,
                                    DevicePointer c, int m, int k, int n, MatmulKind kind) = 0;
};

class WorkerPool;

/// The machine's first GPU. Keep one for a whole command: starting the driver takes 0.4 s.
class Gpu {
 public:
  /// Throws Unavailable, also if the driver is older than `toolkit_version` (such as "13.0.88").
  explicit Gpu(const std::string& toolkit_version = "");

  const Card& card() const { return card_; }

  /// An empty device, as for one case. It takes over the worker of one that has been destroyed,
  /// so use them in turn. Its `load` throws Unavailable if the driver is too old for the PTX.
  std::unique_ptr<GpuDevice> make_device(
      std::chrono::milliseconds launch_limit = std::chrono::seconds(5)) const;

 private:
  std::shared_ptr<WorkerPool> workers_;
  Card card_;
};

struct Probe {
  std::optional<Card> card;
  std::string problem;  ///< With its remedy, when there is no usable card.
};

Probe probe(const std::string& toolkit_version = "");

}  // namespace workbook::gpu
