// Times answers to a cell on the GPU, beside the best that the card does with the same work.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "course/cell.hpp"
#include "gpu/gpu_device.hpp"
#include "grading/grade.hpp"
#include "timing/measurement.hpp"

namespace workbook::timing {

struct Contestant {
  enum class Role { answer, model, copy, cublas };
  Role role = Role::answer;
  /// Nothing if it failed, or for cuBLAS where that is not installed.
  std::optional<Measurement> time;
  std::vector<Finding> findings;  ///< Why it failed at this size.
};

struct BenchResult {
  std::string cell, card, compiler_version;
  std::uint64_t seed = 1;
  std::vector<std::pair<std::string, double>> variables;
  double bytes = 0, flops = 0;          ///< Of one run; 0 where the spec gives none.
  std::vector<Contestant> contestants;  ///< The ceiling comes last. A failure ends the list.

  bool failed() const { return !contestants.back().findings.empty(); }
  /// How near `contestant` comes to the ceiling's speed, where both were timed.
  std::optional<double> share_of_ceiling(const Contestant& contestant) const;
};

/// Times the file of `options`, which has passed the cell, then the model solution if the course
/// has it, then the ceiling. The cell has a `bench`. Throws Error if the machine fails.
BenchResult bench_cell(const gpu::Gpu& gpu, const Toolkit& toolkit, const Cell& cell,
                       const GradeOptions& options);

}  // namespace workbook::timing
