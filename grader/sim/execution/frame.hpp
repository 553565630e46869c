// One call of a function by some lanes of a warp: its registers and its local arrays.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/checks/register_marks.hpp"
#include "sim/decode/program.hpp"

namespace workbook::sim {

class LaunchRun;

class Frame {
 public:
  Frame(LaunchRun& run, const Function& function, std::shared_ptr<Frame> caller,
        std::uint32_t return_to);
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame();

  /// Forgets all that an earlier block left, and marks what `lanes` may read before setting it.
  void start(LaneMask lanes);
  /// Returns the array's local address.
  std::uint64_t add_local(Array array);
  void drop_locals_after(std::size_t count);
  /// The array of this frame, or of a caller, that a local address belongs to; else null.
  Region* local_at(std::uint64_t address) const;
  Region& parameters() const { return *locals.front(); }
  const Instruction& call_instruction() const { return caller->function.code[return_to - 1]; }

  const Function& function;
  const std::shared_ptr<Frame> caller;
  const std::uint32_t return_to, depth;
  const std::uint64_t first_slot;
  std::vector<Row> rows;
  RegisterMarks marks;
  std::vector<std::unique_ptr<Region>> locals;

 private:
  LaunchRun& run_;
  std::uint64_t held_bytes_ = 0;
};

}  // namespace workbook::sim
