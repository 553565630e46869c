#include "timing/measurement.hpp"

#include <doctest/doctest.h>

namespace workbook::timing {

TEST_CASE("slow first runs and a rare outlier do not move the median") {
  int calls = 0;
  const Measurement measured = measure([&] { return ++calls <= 3 || calls == 10 ? 0.5 : 0.001; });
  CHECK(measured.median_seconds == 0.001);
  CHECK(measured.spread == 0);
  CHECK(measured.runs == 21);
}

TEST_CASE("a noisy run is repeated more, and its spread is told") {
  int calls = 0;
  const Measurement measured = measure([&] { return 0.001 * (1 + ++calls % 3); });
  CHECK(measured.runs == 101);
  CHECK(measured.median_seconds == doctest::Approx(0.002));
  CHECK(measured.spread == doctest::Approx(1));
}

TEST_CASE("a slow run is repeated less") {
  CHECK(measure([] { return 2.0; }).runs == 5);
}

}  // namespace workbook::timing
