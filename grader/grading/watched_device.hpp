// A device as a case's entry sees it: each call is passed on, and grading takes note.
#pragma once

#include <functional>

#include "device/device.hpp"
#include "grading/access_log.hpp"

namespace workbook {

/// Keeps the case's instruction budget, and tells the log of copies into its arrays.
class WatchedDevice : public Device {
 public:
  using OnLoad = std::function<void(const Module&)>;
  WatchedDevice(Device& device, AccessLog& log, std::uint64_t instruction_budget, OnLoad on_load)
      : device_(device),
        log_(log),
        instructions_left_(instruction_budget),
        on_load_(std::move(on_load)) {}

  std::vector<MeasuredLaunch> launches;  ///< Those that ran.
  bool all_completed = true, timed_out = false;

  Module load(const ModuleSource& source) override;
  LaunchResult launch(const Launch& launch) override;
  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override;
  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override;
  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override;

  std::optional<DevicePointer> allocate(std::uint64_t bytes, const std::string& name,
                                        std::uint32_t element_bytes) override {
    return device_.allocate(bytes, name, element_bytes);
  }
  void release(DevicePointer start) override { device_.release(start); }
  std::optional<Allocation> find(DevicePointer address) const override {
    return device_.find(address);
  }
  void share_with_host(DevicePointer start, std::span<std::byte> storage) override {
    device_.share_with_host(start, storage);
  }
  void read(std::span<std::byte> to, DevicePointer from, const StreamOrder& order) override {
    device_.read(to, from, order);
  }
  void host_access(DevicePointer address, std::uint64_t bytes, AccessType type,
                   const StreamOrder& order) override {
    device_.host_access(address, bytes, type, order);
  }
  std::vector<Finding> take_transfer_findings() override {
    return device_.take_transfer_findings();
  }
  std::vector<UnwrittenRange> unwritten(DevicePointer start) override {
    return device_.unwritten(start);
  }

 private:
  Device& device_;
  AccessLog& log_;
  std::uint64_t instructions_left_;
  std::uint64_t warps_allowed_for_ = 0;
  OnLoad on_load_;
  std::map<std::string, KernelInfo> kernels_;  ///< By symbol.
};

}  // namespace workbook
