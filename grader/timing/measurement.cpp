#include "timing/measurement.hpp"

#include <algorithm>
#include <vector>

namespace workbook::timing {
namespace {

constexpr int kWarmUps = 3;
constexpr std::size_t kFewestRuns = 5, kUsualRuns = 21, kMostRuns = 101;
constexpr double kQuietSpread = 0.01;
constexpr double kPatienceSeconds = 3;

Measurement summary(std::vector<double> seconds) {
  std::sort(seconds.begin(), seconds.end());
  const std::size_t last = seconds.size() - 1;
  const double median = (seconds[last / 2] + seconds[(last + 1) / 2]) / 2;
  const double range = seconds[last - last / 4] - seconds[last / 4];
  return {median, median > 0 ? range / median : 0, seconds.size()};
}

}  // namespace

Measurement measure(const std::function<double()>& run) {
  for (int i = 0; i < kWarmUps; ++i) run();
  std::vector<double> seconds;
  double spent = 0;
  while (true) {
    seconds.push_back(run());
    spent += seconds.back();
    const Measurement so_far = summary(seconds);
    const bool quiet = so_far.runs >= kUsualRuns && so_far.spread <= kQuietSpread;
    const bool slow = so_far.runs >= kFewestRuns && spent >= kPatienceSeconds;
    if (quiet || slow || so_far.runs == kMostRuns) return so_far;
  }
}

}  // namespace workbook::timing
