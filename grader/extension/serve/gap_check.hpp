// Watches kernels for accesses between the elements of a tensor that is not contiguous.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/probe.hpp"
#include "extension/serve/layout.hpp"

namespace workbook::extension {

class GapCheck final : public Probe {
 public:
  /// Until a tensor claims part of an array, all of it may be used.
  void claim(const Array& array, const Layout& layout);
  void forget(DevicePointer array) { owned_.erase(array); }

  /// Watching slows a launch, so it is left out while no array has a gap.
  bool has_gaps() const;
  std::vector<Finding> take_findings();

  /// It sees all that this one does.
  Probe* next = nullptr;

  bool wants(MemorySpace space, AccessType type) const override;
  void begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) override;
  void observe(const WarpAccess& access) override;

 private:
  /// By array, a flag for each byte. Empty once one tensor has claimed them all.
  std::map<DevicePointer, std::vector<bool>> owned_;
  Finding in_launch_;  ///< Has only the kernel and its shape.
  std::map<SourceLine, Finding> findings_;
};

}  // namespace workbook::extension
