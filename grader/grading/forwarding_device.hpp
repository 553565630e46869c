// A device that passes every call on to another. Derive from it to watch or change a few of them.
#pragma once

#include "device/device.hpp"

namespace workbook {

class ForwardingDevice : public Device {
 public:
  explicit ForwardingDevice(Device& device) : device_(device) {}

  Module load(const ModuleSource& source) override { return device_.load(source); }
  LaunchResult launch(const Launch& launch) override { return device_.launch(launch); }
  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override {
    device_.write(to, from, order);
  }
  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override {
    device_.copy(to, from, bytes, order);
  }
  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override {
    device_.fill(to, value, bytes, order);
  }
  std::optional<DevicePointer> allocate(std::uint64_t bytes, const std::string& name,
                                        std::uint32_t element_bytes) override {
    return device_.allocate(bytes, name, element_bytes);
  }
  std::optional<DevicePointer> allocate_view(std::uint64_t bytes, const std::string& name,
                                             std::uint32_t element_bytes,
                                             std::uint32_t skew) override {
    return device_.allocate_view(bytes, name, element_bytes, skew);
  }
  void rename(DevicePointer start, const std::string& name) override {
    device_.rename(start, name);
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
  void record_access(DevicePointer address, std::uint64_t bytes, AccessType type,
                     const StreamOrder& order) override {
    device_.record_access(address, bytes, type, order);
  }
  void set_written(DevicePointer address, std::uint64_t bytes, bool written) override {
    device_.set_written(address, bytes, written);
  }
  std::unique_ptr<Device> clone_memory(std::uint64_t most_bytes) const override {
    return device_.clone_memory(most_bytes);
  }
  std::optional<EncodedTensorMap> encode_tensor_map(const TensorMap& map) override {
    return device_.encode_tensor_map(map);
  }
  std::optional<EncodedTensorMap> move_tensor_map(const EncodedTensorMap& map,
                                                  DevicePointer address) override {
    return device_.move_tensor_map(map, address);
  }
  MemoryBudget* memory_budget() override { return device_.memory_budget(); }
  std::vector<Finding> take_transfer_findings() override {
    return device_.take_transfer_findings();
  }
  std::vector<UnwrittenRange> unwritten(DevicePointer start) override {
    return device_.unwritten(start);
  }

 private:
  Device& device_;
};

}  // namespace workbook
