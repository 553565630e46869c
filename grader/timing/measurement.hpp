// Repeats a timed run until its median can be trusted.
#pragma once

#include <functional>

#include "grading/result.hpp"

namespace workbook::timing {

/// `run` returns the seconds that it took. The first runs only warm up; a noisy one gets more
/// runs, and a slow one fewer.
Measurement measure(const std::function<double()>& run);

}  // namespace workbook::timing
