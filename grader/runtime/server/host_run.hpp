// Runs a student's host code in a process of its own, and serves its CUDA calls from a Device.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

struct HostRequest {
  /// For a host entry, the bytes of each argument; nothing for a program with a main.
  std::optional<std::vector<Bytes>> entry_arguments;
  std::vector<std::string> program_arguments;
  bool inherit_streams = false;  ///< Else the output is captured, and capped.
  bool sandboxed = false;
  /// For the host code alone: time spent in the device does not count.
  std::optional<std::chrono::milliseconds> time_limit;
  std::uint64_t instruction_budget = Launch{}.instruction_budget;  ///< For all launches together.
  AccessObserver* observer = nullptr;
};

struct HostOutcome {
  int exit_status = 0;
  std::vector<Finding> findings;  ///< With source lines, and grouped.
  std::vector<LaunchRecord> launches;
  std::string output;
  std::uint64_t leaked_allocations = 0;
};

HostOutcome run_host_code(Device& device, const Compiled& program, const HostRequest& request);

}  // namespace workbook
