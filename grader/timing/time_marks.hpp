// Settles the parts of a mark that wait for a GPU.
#pragma once

#include <optional>

#include "timing/timer.hpp"

namespace workbook::timing {

/// Serves many answers, one at a time, so that the model answer is timed once for them all.
class TimeMarker {
 public:
  /// `gpu` has no problem. It and the toolkit, and each cell, must outlive this.
  TimeMarker(const GpuBackend& gpu, const Toolkit& toolkit) : gpu_(gpu), toolkit_(toolkit) {}

  /// `result` is that of grading the answer in `options`. A part whose limit cannot be had here,
  /// as without the model answer, goes on waiting. Throws Error if the machine or the model fails.
  void settle(const Cell& cell, const GradeOptions& options, CellResult& result);

 private:
  const GpuBackend& gpu_;
  const Toolkit& toolkit_;
  std::optional<Timer> timer_;  ///< Of one entry, since a bench's inputs are large.
};

}  // namespace workbook::timing
