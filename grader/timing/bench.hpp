// Times answers to a cell on the GPU, beside the best that the card does with the same work.
#pragma once

#include <functional>

#include "backends/gpu_backend.hpp"
#include "course/cell.hpp"
#include "grading/grade.hpp"

namespace workbook::timing {

/// Grades the file of `options`, whose `extra` backend is `gpu`, and calls `on_checked`. If it
/// passed, times it, then the model solution if the course has it, then the ceiling. The cell has a
/// `bench`. Throws Error if the machine fails.
Report bench_cell(const GpuBackend& gpu, const Toolkit& toolkit, const Cell& cell,
                  const GradeOptions& options,
                  const std::function<void(const CellResult&)>& on_checked);

}  // namespace workbook::timing
