#include "backends/backends.hpp"

#include <memory>

#include "backends/gpu_backend.hpp"
#include "sim/simulator.hpp"

namespace workbook {
namespace {

class SimulatorBackend final : public Backend {
 public:
  explicit SimulatorBackend(const sim::Settings& settings) : settings_(settings) {}

  DeviceKind kind() const override { return DeviceKind::sim; }
  Capabilities capabilities() const override {
    return {.observes_accesses = true,
            .tracks_unwritten = true,
            .repeatable = true,
            .concurrent = true};
  }
  std::optional<std::string> problem(const std::string& /*toolkit_version*/) override {
    return std::nullopt;
  }
  void lend(const std::function<void(Device&)>& use) override {
    use(*sim::make_simulator(settings_));
  }

 private:
  sim::Settings settings_;
};

}  // namespace

Backends make_backends(Devices devices, const sim::Settings& settings) {
  const auto simulator = std::make_shared<SimulatorBackend>(settings);
  Backends backends{simulator, simulator};
  if (devices == Devices::gpu) backends.deciding = std::make_shared<GpuBackend>();
  if (devices == Devices::both) backends.extra = std::make_shared<GpuBackend>();
  return backends;
}

}  // namespace workbook
