// A module in the simulator: its variables in memory, and its kernels, decoded when first launched.
#pragma once

#include <map>
#include <string>

#include "sim/decode/decode.hpp"
#include "sim/machine.hpp"

namespace workbook::sim {

class LoadedKernels {
 public:
  /// Throws ptx::ParseError or Unsupported.
  LoadedKernels(Machine& machine, const ModuleSource& source);

  const Module& description() const { return description_; }
  LaunchResult launch(const Launch& launch);

 private:
  void place_variables();
  void fill_variable(std::uint32_t index);
  std::uint32_t index_of(const KernelInfo& kernel) const;
  void run(const Launch& launch, const KernelInfo& kernel, LaunchResult& result);

  Machine& machine_;
  LoadedModule module_;
  Module description_;
  std::map<std::string, Program> programs_;
};

}  // namespace workbook::sim
