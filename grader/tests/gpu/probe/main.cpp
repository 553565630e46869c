// Names the GPU that the tests will use, or fails and says why there is none.
#include <cstdio>

#include "gpu/gpu_device.hpp"

int main() {
  const workbook::gpu::Probe probe = workbook::gpu::probe();
  std::puts((probe.card ? probe.card->describe() : probe.problem).c_str());
  return probe.card ? 0 : 1;
}
