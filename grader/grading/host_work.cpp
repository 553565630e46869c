#include "grading/host_work.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "device/memory_budget.hpp"
#include "grading/forwarding_device.hpp"
#include "grading/input_tokens.hpp"
#include "grading/output_findings.hpp"
#include "grading/reference.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

bool holds_bytes(std::span<const std::byte> memory, std::span<const std::byte> part) {
  return !memory.empty() &&
         memmem(memory.data(), memory.size(), part.data(), part.size()) != nullptr;
}

/// Its memory holds tokens, except while a kernel runs.
class TokenDevice : public ForwardingDevice {
 public:
  /// It looks out for `results` after each launch, and for `line` before the first.
  TokenDevice(Device& device, InputTokens& tokens, std::vector<Bytes> results, std::string line)
      : ForwardingDevice(device),
        tokens_(tokens),
        unseen_results_(std::move(results)),
        line_(std::move(line)) {}

  bool kernels_made_results() const { return launches_ > 0 && unseen_results_.empty(); }
  bool host_uploaded_line() const { return host_uploaded_line_; }
  const std::string& printed() const { return printed_; }

  std::optional<DevicePointer> allocate(std::uint64_t bytes, const std::string& name,
                                        std::uint32_t element_bytes) override {
    const auto start = ForwardingDevice::allocate(bytes, name, element_bytes);
    if (start && bytes != 0) allocations_[*start] = {bytes};
    return start;
  }

  void release(DevicePointer start) override {
    const auto found = allocations_.find(start);
    if (found != allocations_.end() && !found->second.variable) allocations_.erase(found);
    ForwardingDevice::release(start);
  }

  Module load(const ModuleSource& source) override {
    Module module = ForwardingDevice::load(source);
    for (const VariableInfo& variable : module.variables) {
      if (variable.array.bytes != 0)
        allocations_[variable.array.address] = {variable.array.bytes, true};
    }
    return module;
  }

  LaunchResult launch(const Launch& launch) override {
    // Every launch goes over all memory, so many launches with much memory are cut short.
    constexpr std::uint64_t kMostScannedBytes = std::uint64_t{1} << 30;
    std::uint64_t bytes = 0;
    for (const auto& allocation : allocations_) bytes += allocation.second.bytes;
    MemoryCharge copies(memory_budget(),
                        "the copies of device memory that show what kernels compute");
    copies.set(3 * bytes);
    scanned_bytes_ += bytes;
    if (scanned_bytes_ > kMostScannedBytes) return {.status = LaunchStatus::timed_out};

    const std::map<DevicePointer, Bytes> before = reveal_memory();
    Launch revealed = launch;
    for (Bytes& argument : revealed.arguments) {
      // Half of a pointer could pass for a token.
      if (argument.size() != sizeof(DevicePointer)) tokens_.reveal(argument);
    }
    LaunchResult result = ForwardingDevice::launch(revealed);
    ++launches_;
    if (printed_.size() < kMaxPrintedBytes) printed_ += result.printed;
    conceal_memory(before);
    return result;
  }

 private:
  struct Extent {
    std::uint64_t bytes = 0;
    bool variable = false;
  };

  Bytes contents(DevicePointer start) {
    Bytes bytes(allocations_.at(start).bytes);
    read(bytes, start, {});
    return bytes;
  }

  /// Returns the memory as it was.
  std::map<DevicePointer, Bytes> reveal_memory() {
    std::map<DevicePointer, Bytes> before;
    for (const auto& [start, extent] : allocations_) {
      Bytes bytes = before[start] = contents(start);
      // A variable may be printf's own format string.
      if (launches_ == 0 && !extent.variable && !line_.empty())
        host_uploaded_line_ |= holds_bytes(bytes, std::as_bytes(std::span(line_)));
      if (tokens_.reveal(bytes)) write(start, bytes, {});
    }
    return before;
  }

  void conceal_memory(const std::map<DevicePointer, Bytes>& before) {
    for (const auto& allocation : before) {
      const Bytes after = contents(allocation.first);
      std::erase_if(unseen_results_, [&](const Bytes& part) { return holds_bytes(after, part); });
      Bytes concealed = after;
      tokens_.conceal(concealed, allocation.second);
      if (concealed != after) write(allocation.first, concealed, {});
    }
  }

  InputTokens& tokens_;
  std::map<DevicePointer, Extent> allocations_;
  std::vector<Bytes> unseen_results_;
  std::string line_, printed_;
  std::uint64_t launches_ = 0, scanned_bytes_ = 0;
  bool host_uploaded_line_ = false;
};

/// The start of each output. A program that works in pieces may never hold a whole one.
std::vector<Bytes> starts_of_outputs(const Workload& workload, Harness& harness) {
  constexpr std::size_t kStartBytes = 16;
  std::vector<Bytes> starts;
  for (std::size_t i = 0; i < workload.inputs.size(); ++i) {
    if (!workload.cell->parameters[i].is_output()) continue;
    Bytes bytes = harness.final_array(i).bytes;
    bytes.resize(std::min(bytes.size(), kStartBytes));
    if (!bytes.empty()) starts.push_back(std::move(bytes));
  }
  return starts;
}

/// Names the first output that has gone wrong, if any has.
std::string wrong_result(const Workload& workload, Harness& harness, const InputTokens& tokens,
                         const std::string& printed) {
  std::map<std::size_t, Comparison> outputs;
  for (std::size_t i = 0; i < workload.inputs.size(); ++i) {
    const Parameter& parameter = workload.cell->parameters[i];
    if (!parameter.is_output()) continue;
    FinalArray final = harness.final_array(i);
    tokens.reveal(final.bytes);
    if (!outputs.try_emplace(i, workload, i, std::move(final)).first->second.passed())
      return parameter.name;
  }
  if (workload.reference->check(workload, outputs, {})) return "the result";
  return printed_finding(workload, printed) ? "what is printed" : "";
}

Finding host_work_finding(std::string message) {
  return {.kind = FindingKind::rule, .message = std::move(message)};
}

}  // namespace

std::optional<Finding> check_computed_by_kernels(Device& device, const Workload& workload,
                                                 const Compiled& program, HarnessOptions options,
                                                 Harness& first) {
  InputTokens tokens(workload);
  // With no input to follow, printed lines can come through a kernel only by being its own.
  const bool has_inputs = std::ranges::any_of(workload.cell->parameters, &Parameter::is_input);
  const bool kernels_must_print = !has_inputs && !workload.printed.empty();
  if (tokens.empty() && !kernels_must_print) return std::nullopt;

  TokenDevice hiding(device, tokens, starts_of_outputs(workload, first),
                     kernels_must_print ? split_lines(workload.printed).front() : "");
  const Workload hidden{.cell = workload.cell,
                        .plan = workload.plan,
                        .inputs = tokens.inputs(),
                        .work = workload.work};
  options.observer = nullptr;
  Harness harness(hiding, hidden, program, options);
  const EntryRun run = harness.run();
  if (tokens.is_ambiguous()) return std::nullopt;

  if (kernels_must_print) {
    if (!hiding.host_uploaded_line() && !printed_finding(workload, hiding.printed()))
      return std::nullopt;
    return host_work_finding("the printed lines are made by the host, and kernels must make them");
  }
  // A program that checks its kernels against the CPU may rightly stop, once they have run.
  if (!run.finished && hiding.kernels_made_results()) return std::nullopt;
  const std::string wrong =
      run.finished ? wrong_result(workload, harness, tokens, run.printed) : "the result";
  if (wrong.empty()) return std::nullopt;
  return host_work_finding(fmt::format(
      "the host computes {}, which goes wrong when only kernels can see the inputs' values; host "
      "code may copy the inputs, and no more",
      wrong));
}

}  // namespace workbook
