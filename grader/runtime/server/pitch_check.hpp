// Watches kernels' accesses to pitched memory, for rows that are not found by the pitch.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/probe.hpp"
#include "runtime/server/allocations.hpp"

namespace workbook::runtime {

class PitchCheck final : public Probe {
 public:
  void add(const ProgramAllocation& allocation);
  void remove(Address start) { pitched_.erase(start); }

  /// Watching slows a launch, so only a kernel's first few are watched, and only while there is
  /// pitched memory.
  bool should_watch(const std::string& kernel);
  /// Adds the notes of the launch just watched, and explains its errors in pitched memory.
  void conclude(std::vector<Finding>& findings);

  bool wants(MemorySpace space, AccessType /*type*/) const override {
    return space == MemorySpace::global;
  }
  void begin_launch(const std::string& kernel, Dim3 grid, Dim3 block) override;
  void observe(const WarpAccess& access) override;

 private:
  struct Pitched {
    std::string name;
    std::uint64_t bytes = 0, pitch = 0, row_bytes = 0;
  };

  std::map<Address, Pitched> pitched_;
  std::map<std::string, int> launches_;
  Finding in_launch_;  ///< Has only the kernel and its shape.
  std::map<SourceLine, Finding> notes_;
};

}  // namespace workbook::runtime
