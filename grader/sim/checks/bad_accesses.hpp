// Reports accesses that are out of bounds, misaligned or through an invalid pointer, and bad frees.
#pragma once

#include "sim/checks/finding_log.hpp"

namespace workbook::sim {

class BadAccesses : public Reporter {
 public:
  using Reporter::Reporter;

  void on(const event::MemoryFaulted& faulted);
  void on(const event::BadFree& freed);
};

}  // namespace workbook::sim
