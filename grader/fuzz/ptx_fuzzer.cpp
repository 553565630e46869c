// Loads any bytes as PTX, and launches whatever kernels they hold.
#include <cstring>

#include "sim/simulator.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace workbook;
  constexpr std::uint64_t kArrayBytes = 1024;
  const auto device = sim::make_simulator({.memory_bytes = 1 << 22});
  const Module module = device->load({std::string(reinterpret_cast<const char*>(data), size)});
  for (const KernelInfo& kernel : module.kernels) {
    Launch launch{.module = module.id,
                  .kernel = kernel.symbol,
                  .grid = {2},
                  .block = {40},
                  .dynamic_shared_bytes = 256,
                  .cooperative = true,
                  .instruction_budget = 3000,
                  .schedule = {static_cast<std::uint32_t>(size % kGradedSchedules)}};
    for (const std::uint32_t bytes : kernel.parameter_bytes) {
      if (bytes > kArrayBytes) return 0;
      Bytes& argument = launch.arguments.emplace_back(bytes);
      std::uint64_t value = 50;
      if (const auto array =
              bytes == 8 ? device->allocate(kArrayBytes, "array", 4) : std::nullopt) {
        device->fill(*array, std::byte{0}, kArrayBytes / 2, {});
        value = *array;
      }
      if (bytes != 0)
        std::memcpy(argument.data(), &value, std::min<std::size_t>(bytes, sizeof value));
    }
    device->launch(launch);
  }
  return 0;
}
