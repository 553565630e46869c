// One workload on one device: its arrays there, running the entry on them, and reading them back.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "grading/backend.hpp"
#include "grading/comparison.hpp"
#include "grading/watched_device.hpp"
#include "grading/workload.hpp"
#include "runtime/server/line_table.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

struct HarnessOptions {
  Capabilities capabilities;
  bool sandboxed = false;
  std::chrono::milliseconds host_time_limit = std::chrono::seconds(2);
  Probe* observer = nullptr;
  bool tight_budget = false;  ///< Only as many instructions as a parallel answer needs.
  runtime::LineTable* line_table = nullptr;
  Variation variation;
  std::uint64_t memory_cap = 0;  ///< 0: that of the workload's cell, worked out for each run.
  std::optional<Card> card;      ///< As in HostRequest.
};

struct EntryRun {
  std::vector<Finding> findings;
  std::vector<LaunchRecord> launches;
  std::string printed;
  FileSet files;  ///< That a program wrote, with kStdout.
  StreamUse streams;
  std::uint64_t leaked_allocations = 0;
  /// Whether it got to its end with every launch run, so that outputs and rules mean something.
  bool finished = false;
  bool ran_out_of_time = false;  ///< In host code, by the clock.
  bool ran_out_of_instructions = false;
  bool order_dependent = false;
  /// On the device: in a variable of its own, or in memory that it never freed.
  bool may_keep_state = false;
};

/// All that it is given must outlive it. It leaves its allocations on the device.
class Harness {
 public:
  /// Allocates the arrays, and uploads the inputs. Throws Error if they do not fit.
  Harness(Device& device, const Workload& workload, const Compiled& program,
          const HarnessOptions& options);
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  /// Writes the inputs again, as before another run of an entry that changes them.
  void upload();
  /// May be called many times; a kernel entry's module is loaded once.
  EntryRun run();
  /// The array of the parameter at `index`, after a finished run.
  FinalArray final_array(std::size_t index);
  /// Of every array but the scratch ones, by parameter.
  std::map<std::size_t, Comparison> compare();

  const Workload& workload() const { return workload_; }
  DevicePointer address(std::size_t parameter) const { return log_.array(parameter).address; }
  const AccessLog& log() const { return log_; }
  const std::vector<MeasuredLaunch>& launches() const { return watched_.launches; }
  Measured measured(const EntryRun& run) const {
    return {watched_.launches, run.leaked_allocations, watched_.copies, run.streams};
  }

 private:
  std::vector<Bytes> arguments() const;
  const Bytes& first_input(std::size_t index) const {
    return (first_inputs_.empty() ? workload_.inputs : first_inputs_)[index];
  }
  void bind_symbols(const Module& module);
  std::vector<Finding> missing_symbols() const;
  /// Sets every array up for the second call.
  void restore();
  EntryRun run_kernel();
  HostRequest host_request();
  EntryRun run_host();

  Device& device_;
  const Workload& workload_;
  const Compiled& program_;
  HarnessOptions options_;
  AccessLog log_;
  WatchedDevice watched_;
  std::vector<Bytes> first_inputs_;  // Of the first of two calls.
  std::optional<Module> module_;
  std::map<std::size_t, Bytes> first_values_;  ///< Of the symbols that get no input, by parameter.
  bool has_own_variables_ = false;
  std::map<std::size_t, Bytes> host_arrays_;  ///< As the entry left them, by parameter.
};

}  // namespace workbook
