#include "device/device.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <memory>

#include "device/cluster.hpp"

namespace workbook {
namespace {

std::optional<std::string> broken_kernel_limit(const Launch& launch, const KernelInfo& kernel) {
  if (launch.block.count() > kernel.max_threads) {
    return fmt::format("a block has {} threads, and the kernel's __launch_bounds__ allow {}",
                       launch.block.count(), kernel.max_threads);
  }
  if (launch.dynamic_shared_bytes > launch.shared_limit ||
      launch.dynamic_shared_bytes + kernel.static_shared_bytes > launch.shared_limit) {
    return fmt::format(
        "a block asks for {} bytes of dynamic shared memory and {} of static, and the limit is {} "
        "in all",
        launch.dynamic_shared_bytes, kernel.static_shared_bytes, launch.shared_limit);
  }
  if (!kernel.has_registers_for(launch.block.count())) {
    return fmt::format(
        "a block of {} threads with {} registers each needs more than the {} registers that it may "
        "have; use smaller blocks, or __launch_bounds__({})",
        launch.block.count(), kernel.registers, kTarget.multiprocessor.registers,
        launch.block.count());
  }
  bool arguments_fit = launch.arguments.size() == kernel.parameter_bytes.size();
  for (std::size_t i = 0; arguments_fit && i < launch.arguments.size(); ++i) {
    arguments_fit = launch.arguments[i].size() == kernel.parameter_bytes[i];
  }
  if (!arguments_fit) return "the arguments do not match the kernel's parameters";
  return std::nullopt;
}

}  // namespace

std::optional<DevicePointer> Device::allocate_view(std::uint64_t /*bytes*/,
                                                   const std::string& /*name*/,
                                                   std::uint32_t /*element_bytes*/,
                                                   std::uint32_t /*skew*/) {
  return std::nullopt;
}

std::optional<EncodedTensorMap> Device::encode_tensor_map(const TensorMap& map) {
  return map.encode();
}

std::optional<EncodedTensorMap> Device::move_tensor_map(const EncodedTensorMap& map,
                                                        DevicePointer address) {
  return TensorMap::with_address(map, address);
}

std::optional<Finding> check_configuration(const Launch& launch, const KernelInfo& kernel) {
  auto broken = kTarget.broken_launch_limit(launch.grid, launch.block);
  if (!broken) broken = broken_kernel_limit(launch, kernel);
  if (!broken) broken = broken_cluster_limit(launch, kernel);
  if (!broken) return std::nullopt;
  return Finding{
      .kind = FindingKind::invalid_launch,
      .where = launch.order.call != 0 ? SourceLine{kHostCallFile, launch.order.call} : kernel.where,
      .message = fmt::format("the launch of {} fails: {}", kernel.name, *broken),
      .advice = launch.grid.count() == 0
                    ? "Round the number of blocks up, and skip the launch when there is no work."
                    : "The kernel does not run at all. cudaGetLastError() after a launch says so.",
      .kernel = kernel.name,
      .grid = launch.grid,
      .block = launch.block};
}

std::string source_name(const std::string& symbol) {
  // Relocatable code names what is static "__nv_static_<length>_<module id>_<symbol>".
  if (const std::string prefix = "__nv_static_"; symbol.starts_with(prefix)) {
    const std::size_t id_length = std::strtoul(symbol.c_str() + prefix.size(), nullptr, 10);
    const std::size_t id = symbol.find('_', prefix.size());
    if (id < symbol.size() && id_length < symbol.size() && id + id_length + 2 < symbol.size()) {
      return source_name(symbol.substr(id + id_length + 2));
    }
  }
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (!demangled) return symbol;

  // Keep what follows the return type and any enclosing function, up to the parameters.
  std::string name;
  int angles = 0, parentheses = 0;
  for (const char* next = demangled.get(); *next != '\0'; ++next) {
    const char c = *next;
    angles += static_cast<int>(c == '<') - static_cast<int>(c == '>');
    if (angles == 0 && c == '(') ++parentheses;
    if (parentheses == 0) name += c;
    if (angles == 0 && parentheses == 0 && c == ' ') name.clear();
    if (angles == 0 && c == ')' && --parentheses == 0 && next[1] == ':') {
      name.clear();
      next += 2;
    }
  }
  return name.empty() ? symbol : name;
}

}  // namespace workbook
