// A device as a case's entry sees it: each call is passed on, and grading takes note.
#pragma once

#include <functional>

#include "grading/access_log.hpp"
#include "grading/forwarding_device.hpp"

namespace workbook {

/// Keeps the case's instruction budget and schedule, and tells the log of copies into its arrays.
class WatchedDevice : public ForwardingDevice {
 public:
  using OnLoad = std::function<void(const Module&)>;
  struct Budget {
    std::uint64_t instructions;
    std::uint64_t generous_warps;  ///< How many of those launched earn a large allowance.
  };

  WatchedDevice(Device& device, AccessLog& log, Budget budget, Schedule schedule, OnLoad on_load)
      : ForwardingDevice(device),
        log_(log),
        instructions_left_(budget.instructions),
        generous_warps_left_(budget.generous_warps),
        schedule_(schedule),
        on_load_(std::move(on_load)) {}

  std::vector<MeasuredLaunch> launches;  ///< Those that ran.
  HostCopies copies;
  bool all_completed = true, timed_out = false, order_dependent = false;

  Module load(const ModuleSource& source) override;
  LaunchResult launch(const Launch& launch) override;
  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override;
  void read(std::span<std::byte> to, DevicePointer from, const StreamOrder& order) override;
  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override;
  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override;

 private:
  AccessLog& log_;
  std::uint64_t instructions_left_, generous_warps_left_;
  std::uint64_t warps_allowed_for_ = 0;
  Schedule schedule_;
  OnLoad on_load_;
  std::map<std::string, KernelInfo> kernels_;  ///< By symbol.
};

}  // namespace workbook
