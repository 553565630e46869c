#include "device/memory_budget.hpp"

#include <fmt/core.h>

namespace workbook {

void MemoryBudget::refuse(const std::string& asker, std::uint64_t bytes) const {
  constexpr std::uint64_t kMebibyte = 1 << 20;
  throw MemoryCapPassed(
      {.kind = FindingKind::unsupported,
       .message = fmt::format("the answer passes the memory cap of {} MiB: there is no room for {} "
                              "({} MiB)",
                              cap / kMebibyte, asker, (bytes + kMebibyte - 1) / kMebibyte),
       .advice = "It may run on a GPU, but it cannot be graded: the checks need several times the "
                 "memory that kernels touch. Size arrays by the data, and free what you are done "
                 "with."});
}

}  // namespace workbook
