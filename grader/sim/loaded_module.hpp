// A module in the simulator: its variables in memory, and its kernels, decoded when first launched.
#pragma once

#include <map>
#include <string>

#include "sim/checks/checks.hpp"
#include "sim/decode/program_builder.hpp"

namespace workbook::sim {

class LoadedModule {
 public:
  /// Throws ptx::ParseError or Unsupported.
  LoadedModule(DeviceState& device, Checks& checks, const ModuleSource& source);

  const Module& description() const { return description_; }
  /// True if it ran and had no effect, so that it would do just the same again.
  bool launch(const Launch& launch, LaunchResult& result);

 private:
  void place_variables();
  void fill_variable(std::uint32_t index);
  std::uint32_t index_of(const KernelInfo& kernel) const;
  bool run(const Launch& launch, const KernelInfo& kernel, LaunchResult& result);

  DeviceState& device_;
  Checks& checks_;
  PlacedModule module_;
  Module description_;
  std::map<std::string, Program> programs_;
};

}  // namespace workbook::sim
