// Times answers to one entry on the GPU, all with the inputs of its bench.
#pragma once

#include <array>
#include <optional>

#include "backends/gpu_backend.hpp"
#include "grading/grade.hpp"
#include "grading/reference.hpp"

namespace workbook::timing {

/// Runs take turns on them, so that none has the inputs of the one before.
using InputSets = std::array<Workload, 2>;

/// All that it is given must outlive it. It throws Error if the machine fails.
class Timer {
 public:
  Timer(const GpuBackend& gpu, const Toolkit& toolkit, const Cell& cell, std::uint64_t seed);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  Timing answer(const GradeOptions& options) const;
  /// Each of these is timed once.
  const Timing& model();
  const Timing& ceiling();

  const Cell& cell() const { return cell_; }
  const Workload& workload() const { return inputs_[0]; }
  /// The bench's `bytes` or `flops`; 0 if it has none.
  double amount(const Expression& work) const;

 private:
  const GpuBackend& gpu_;
  const Toolkit& toolkit_;
  const Cell& cell_;
  Reference reference_;
  InputSets inputs_;
  std::optional<Timing> model_, ceiling_;
};

}  // namespace workbook::timing
