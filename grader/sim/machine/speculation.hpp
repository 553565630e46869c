// What a warp must heed when other blocks of its launch run at the same time, on other threads.
#pragma once

#include "sim/arithmetic/atomic_operation.hpp"
#include "sim/memory/undo_log.hpp"

namespace workbook::sim {

/// Thrown when only the exact pass can tell what the launch does.
struct SpeculationFailed {};

class Speculation {
 public:
  explicit Speculation(UndoLog& undo) : undo(undo) {}
  virtual ~Speculation() = default;

  /// Returns once every earlier block has ended, and all deferred updates are made.
  virtual void await_turn() = 0;
  /// Has atomic updates whose results are unused made in their turn.
  virtual void reduce_in_turn(std::byte* data, const AtomicOperation& operation,
                              const AtomicUpdates& updates) = 0;
  /// Comes about every millisecond, and may end the work by an exception.
  virtual void checkpoint() = 0;

  UndoLog& undo;
};

}  // namespace workbook::sim
