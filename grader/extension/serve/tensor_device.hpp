// A device that knows which of its arrays hold tensors. It names them as each kernel does, and
// words its advice for PyTorch.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "extension/serve/gap_check.hpp"
#include "grading/forwarding_device.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::extension {

class TensorDevice final : public ForwardingDevice {
 public:
  TensorDevice(Device& device, const Compiled& program)
      : ForwardingDevice(device), program_(program) {}

  /// `recorder` sees every launch of a call that is `watched`, and otherwise the first small ones.
  void begin_call(Probe& recorder, bool watched);
  /// Of the runtime's call that last changed the array, since this was last asked to forget.
  std::optional<int> changed_by(DevicePointer array) const;
  void note_change(DevicePointer address, int call);
  void forget_changes(DevicePointer array);
  /// The runtime's call that made it; 0 if this call of the extension has made none.
  int last_launch() const { return last_launch_; }
  /// Writes what the host has already, which is no change.
  void upload(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order);
  /// Advice, if the last launch took this tensor for elements of another size.
  std::optional<std::string> type_mismatch(const std::string& name) const;
  void claim(const Array& array, const Layout& layout) { gaps_.claim(array, layout); }

  std::optional<DevicePointer> allocate_view(std::uint64_t bytes, const std::string& name,
                                             std::uint32_t element_bytes,
                                             std::uint32_t skew) override;
  void release(DevicePointer start) override;
  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override;
  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override;
  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override;
  Module load(const ModuleSource& source) override;
  LaunchResult launch(const Launch& launch) override;

 private:
  struct KnownKernel {
    KernelInfo info;
    std::optional<std::vector<std::string>> parameters;  ///< Read when it is first launched.
    std::vector<std::uint32_t> pointee_bytes;
  };

  void name_arguments(const Launch& launch);
  void advise(Finding& finding) const;

  const Compiled& program_;
  std::map<std::pair<ModuleId, std::string>, KnownKernel> kernels_;
  std::map<DevicePointer, std::optional<int>> tensors_;  ///< With what `changed_by` gives.
  std::map<std::string, std::string> mismatches_;
  std::set<std::string> freed_names_;
  GapCheck gaps_;
  Probe* recorder_ = nullptr;
  bool watched_ = false;
  int last_launch_ = 0;
};

}  // namespace workbook::extension
