// Repeats a timed run until its median can be trusted.
#pragma once

#include <cstddef>
#include <functional>

namespace workbook::timing {

struct Measurement {
  double median_seconds = 0;
  double spread = 0;  ///< From the first quartile to the third, as a share of the median.
  std::size_t runs = 0;
};

/// `run` returns the seconds that it took. The first runs only warm up; a noisy one gets more
/// runs, and a slow one fewer.
Measurement measure(const std::function<double()>& run);

}  // namespace workbook::timing
