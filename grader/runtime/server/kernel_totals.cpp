#include "runtime/server/kernel_totals.hpp"

#include <algorithm>

namespace workbook {

void add_to_totals(KernelTotals& totals, const LaunchRecord& record) {
  if (totals.launches++ == 0) {
    totals.record = record;
    return;
  }
  if (totals.record.counters && record.counters) *totals.record.counters += *record.counters;
  auto& lines = totals.record.lines;
  for (const LineCounters& line : record.lines) {
    const auto place = std::lower_bound(
        lines.begin(), lines.end(), line.where,
        [](const LineCounters& known, const SourceLine& where) { return known.where < where; });
    if (place != lines.end() && place->where == line.where) {
      place->counters += line.counters;
    } else {
      lines.insert(place, line);
    }
  }
}

}  // namespace workbook
