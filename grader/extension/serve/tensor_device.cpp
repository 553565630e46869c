#include "extension/serve/tensor_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "device/arguments.hpp"
#include "extension/serve/parameters.hpp"

namespace workbook::extension {

void TensorDevice::begin_call(Probe& recorder, bool watched) {
  recorder_ = &recorder;
  watched_ = watched;
  last_launch_ = 0;
}

std::optional<int> TensorDevice::changed_by(DevicePointer array) const {
  const auto found = tensors_.find(array);
  return found == tensors_.end() ? std::nullopt : found->second;
}

void TensorDevice::forget_changes(DevicePointer array) {
  if (tensors_.contains(array)) tensors_[array].reset();
}

void TensorDevice::upload(DevicePointer to, std::span<const std::byte> from,
                          const StreamOrder& order) {
  ForwardingDevice::write(to, from, order);
}

std::optional<DevicePointer> TensorDevice::allocate_view(std::uint64_t bytes,
                                                         const std::string& name,
                                                         std::uint32_t element_bytes,
                                                         std::uint32_t skew) {
  const auto start = ForwardingDevice::allocate_view(bytes, name, element_bytes, skew);
  if (start) tensors_.try_emplace(*start);
  return start;
}

void TensorDevice::release(DevicePointer start) {
  if (const auto found = find(start); found && tensors_.erase(start) != 0)
    freed_names_.insert(found->array.name);
  gaps_.forget(start);
  ForwardingDevice::release(start);
}

void TensorDevice::note_change(DevicePointer address, int call) {
  const std::optional<Allocation> found = find(address);
  if (found && tensors_.contains(found->array.address)) tensors_[found->array.address] = call;
}

void TensorDevice::write(DevicePointer to, std::span<const std::byte> from,
                         const StreamOrder& order) {
  note_change(to, order.call);
  ForwardingDevice::write(to, from, order);
}

void TensorDevice::copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
                        const StreamOrder& order) {
  note_change(to, order.call);
  ForwardingDevice::copy(to, from, bytes, order);
}

void TensorDevice::fill(DevicePointer to, std::byte value, std::uint64_t bytes,
                        const StreamOrder& order) {
  note_change(to, order.call);
  ForwardingDevice::fill(to, value, bytes, order);
}

Module TensorDevice::load(const ModuleSource& source) {
  Module module = ForwardingDevice::load(source);
  for (const KernelInfo& kernel : module.kernels) kernels_[{module.id, kernel.symbol}] = {kernel};
  return module;
}

// Host code passes a tensor by position, so only the kernel has a name for it.
void TensorDevice::name_arguments(const Launch& launch) {
  KnownKernel& kernel = kernels_.at({launch.module, launch.kernel});
  if (!kernel.parameters) {
    const auto text = program_.texts.find(kernel.info.where.file);
    kernel.parameters =
        parameter_names(text == program_.texts.end() ? "" : text->second, kernel.info);
    kernel.pointee_bytes = pointee_bytes(kernel.info);
  }
  mismatches_.clear();
  const std::vector<std::string>& names = *kernel.parameters;
  for (std::size_t i = std::min(names.size(), launch.arguments.size()); i-- > 0;) {
    std::set<DevicePointer> arrays;
    for (const DevicePointer pointer : pointers_among({launch.arguments[i]})) {
      const std::optional<Allocation> found = find(pointer);
      if (found && tensors_.contains(found->array.address)) arrays.insert(found->array.address);
    }
    if (arrays.size() != 1 || names[i].empty()) continue;
    rename(*arrays.begin(), names[i]);
    const std::uint32_t taken = kernel.pointee_bytes.at(i);
    const std::optional<Allocation> found = find(*arrays.begin());
    if (!found || taken == 0 || taken == found->array.element_bytes) continue;
    mismatches_[names[i]] = fmt::format(
        "The kernel takes {} for elements of {} bytes, and the tensor's have {}. Is its dtype the "
        "one that the kernel expects?",
        names[i], taken, found->array.element_bytes);
  }
}

std::optional<std::string> TensorDevice::type_mismatch(const std::string& name) const {
  const auto found = mismatches_.find(name);
  return found == mismatches_.end() ? std::nullopt : std::optional(found->second);
}

void TensorDevice::advise(Finding& finding) const {
  const std::string name = finding.element ? finding.element->array : "";
  if (finding.kind == FindingKind::out_of_bounds)
    finding.advice = type_mismatch(name).value_or(finding.advice);
  if (finding.message.ends_with("has been freed") && freed_names_.contains(name)) {
    finding.advice =
        "A pointer does not keep its tensor alive, and a temporary, as from contiguous() or to(), "
        "ends with its statement. Keep the tensor itself in a variable.";
  }
  if (finding.kind == FindingKind::invalid_pointer &&
      finding.advice.find("Use cudaMalloc") != std::string::npos) {
    finding.advice =
        "A kernel cannot use host memory. A tensor that is made without a device is on the CPU: "
        "give it the input's options(), or move it with to(input.device()).";
  }
  if (finding.kind != FindingKind::uninitialized || !finding.element) return;
  const bool is_tensor = std::ranges::any_of(tensors_, [&](const auto& tensor) {
    const std::optional<Allocation> found = find(tensor.first);
    return found && found->array.name == name;
  });
  if (is_tensor) {
    finding.advice =
        "A tensor from empty or empty_like holds leftovers, not zeros. Write each element before "
        "you read it, or start from zeros.";
  }
}

LaunchResult TensorDevice::launch(const Launch& launch) {
  // Recording keeps a launch on one core. Later ones are left out too, so numbers stay right.
  constexpr std::uint64_t kMostRecordedThreads = 1 << 16;
  if (!watched_ && launch.grid.count() * launch.block.count() > kMostRecordedThreads)
    recorder_ = nullptr;
  last_launch_ = launch.order.call;
  name_arguments(launch);
  Launch seen = launch;
  seen.timed = seen.timed || watched_;
  if (seen.observer == nullptr) seen.observer = recorder_;
  if (gaps_.has_gaps()) gaps_.next = std::exchange(seen.observer, &gaps_);

  LaunchResult result = ForwardingDevice::launch(seen);
  for (Finding& finding : result.findings) advise(finding);
  for (Finding& finding : gaps_.take_findings()) result.findings.push_back(std::move(finding));
  for (const DevicePointer array : result.written_arrays) note_change(array, launch.order.call);
  return result;
}

}  // namespace workbook::extension
