// Passes events on to the launch's debugger, if it has one.
#pragma once

#include <cstddef>

#include "device/debugger.hpp"
#include "sim/checks/finding_log.hpp"

namespace workbook::sim {

class Debugging : public Reporter {
 public:
  using Reporter::Reporter;

  void on(const event::LaunchStarted& started);
  void on(const event::Step& step);
  void on(const event::MemoryFaulted& faulted) const;
  void on(const event::UndefinedUsed& used) const;

  void on(const event::MemoryAccessed& access) const {
    if (debugger_ != nullptr) [[unlikely]]
      show(access.by, access.form, access.footprint);
  }

  void on(const event::BarrierReleased& released) {
    if (debugger_ != nullptr) [[unlikely]]
      show(released);
  }

 private:
  [[gnu::noinline]] void show(const Issuer& by, const MemoryForm& form,
                              const Footprint& footprint) const;
  [[gnu::noinline]] void show(const event::BarrierReleased& released);
  void tell_findings();

  Debugger* debugger_ = nullptr;
  std::size_t findings_told_ = 0;
};

}  // namespace workbook::sim
