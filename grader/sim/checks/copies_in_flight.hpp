// Reports accesses to bytes that an asynchronous copy may still be writing. Program order does not
// help here, so the race detector would miss those of the thread that started the copy.
#pragma once

#include <cstdint>

#include "sim/checks/finding_log.hpp"

namespace workbook::sim {

class CopiesInFlight : public Reporter {
 public:
  using Reporter::Reporter;

  void on(const event::LaunchStarted& /*started*/) { has_copies_ = false; }
  void on(const event::BlockStarted& started) const;
  void on(const event::CopyStarted& started);
  void on(const event::CopyCompleted& completed) const;

  void on(const event::MemoryAccessed& access) {
    if (has_copies_ && access.space == MemorySpace::shared) [[unlikely]]
      check(access.by, access.form, access.footprint);
  }

 private:
  [[gnu::noinline]] void check(const Issuer& by, const MemoryForm& form,
                               const Footprint& footprint);

  bool has_copies_ = false;
};

}  // namespace workbook::sim
