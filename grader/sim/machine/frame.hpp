// One call of a function by some lanes of a warp: its registers and its local arrays.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/machine/launch_state.hpp"
#include "sim/machine/undefined_registers.hpp"

namespace workbook::sim {

class Frame {
 public:
  Frame(LaunchState& launch, const Function& function, std::shared_ptr<Frame> caller,
        std::uint32_t return_to);
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame();

  /// Forgets all that an earlier block left, and makes undefined what `lanes` may read unset.
  void start(LaneMask lanes);
  /// Returns the array's local address.
  std::uint64_t add_local(Array array);
  void drop_locals_after(std::size_t count);
  /// The array of this frame, or of a caller, that a local address belongs to; else null.
  Region* local_at(std::uint64_t address) const;
  Region& parameters() const { return *locals.front(); }
  const Instruction& call_instruction() const { return caller->function.code[return_to - 1]; }
  /// Where `instruction` of this frame is reported.
  Site site_of(const Instruction& instruction) const {
    return caller ? site_through_calls(instruction.site) : instruction.site;
  }

  const Function& function;
  const std::shared_ptr<Frame> caller;
  const std::uint32_t return_to, depth;
  const std::uint64_t first_slot;
  std::vector<Row> rows;
  UndefinedRegisters undefined;
  std::vector<std::unique_ptr<Region>> locals;

 private:
  [[gnu::noinline]] Site site_through_calls(Site site) const;

  LaunchState& launch_;
  std::uint64_t reserved_bytes_ = 0;
};

}  // namespace workbook::sim
