// Passes events on to the launch's probe, if it has one.
#pragma once

#include <cstdint>

#include "sim/machine/events.hpp"

namespace workbook::sim {

class Probing {
 public:
  void on(const event::LaunchStarted& started);
  void on(const event::Step& step) const;
  void on(const event::MemoryFaulted& faulted) const;

  void on(const event::MemoryAccessed& access) const {
    if (wants(access.space, access.form.type)) [[unlikely]]
      show(access.by, access.form, access.footprint);
  }

  void on(const event::Exchanged& exchanged) const {
    if (probe_ != nullptr && exchanged.shuffle &&
        !exchanged.by.instruction.as<CollectiveForm>().continues) {
      probe_->shuffled({exchanged.by.block.flat, exchanged.by.first_thread, exchanged.lanes});
    }
  }

  void on(const event::Printed& printed) const {
    if (probe_ != nullptr) {
      probe_->printed({printed.by.block.flat, printed.by.first_thread, printed.lanes});
    }
  }

  void on(const event::BlockEnded& ended) const {
    if (probe_ != nullptr) probe_->end_block(ended.block.flat);
  }

 private:
  static int bit_of(MemorySpace space, AccessType type) {
    return 4 * static_cast<int>(space) + static_cast<int>(type);
  }
  bool wants(MemorySpace space, AccessType type) const {
    return (wanted_ >> bit_of(space, type) & 1) != 0;
  }
  [[gnu::noinline]] void show(const Issuer& by, const MemoryForm& form,
                              const Footprint& footprint) const;
  void show(const Issuer& by, const MemoryForm& form, const Array& array, LaneMask lanes,
            const PerLane<std::int64_t>& offsets) const;

  Probe* probe_ = nullptr;
  std::uint32_t wanted_ = 0;
  bool wants_steps_ = false;
};

}  // namespace workbook::sim
