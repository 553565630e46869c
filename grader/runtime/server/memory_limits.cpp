#include "runtime/server/memory_limits.hpp"

#include <algorithm>

#include "device/memory_budget.hpp"
#include "runtime/server/handler.hpp"

namespace workbook::runtime {

std::uint64_t cap_of(Device& device) {
  const MemoryBudget* budget = device.memory_budget();
  return budget != nullptr ? budget->cap : 0;
}

std::uint64_t shared_capacity(Device& device, const HostRequest& request) {
  constexpr std::uint64_t kSandboxedSharedBytes = std::uint64_t{512} << 20;
  if (const std::uint64_t cap = cap_of(device)) return cap;
  return request.sandboxed ? kSandboxedSharedBytes : request.device_memory_bytes;
}

std::uint64_t address_space_limit(Device& device) {
  return std::max(std::uint64_t{2} << 30, 2 * cap_of(device));
}

void serve_within_cap(Session& session) try { session.serve(); } catch (MemoryCapPassed& passed) {
  if (passed.finding.where.line == 0 && session.call != 0) {
    const std::vector<SourceLine> lines = session.sites.lines(session.call);
    if (!lines.empty()) passed.finding.where = lines.front();
  }
  throw;
}

const Handler calls::host_memory{[](Session& session, Size heap_bytes, Size image_bytes) {
                                   // Each device variable has a stand-in of its size in the
                                   // program, which nothing touches.
                                   const Size stand_ins = session.modules.variable_bytes();
                                   session.memory.charge_host(
                                       heap_bytes, image_bytes - std::min(image_bytes, stand_ins));
                                 },
                                 kEvenAfterKernelDied};

}  // namespace workbook::runtime
