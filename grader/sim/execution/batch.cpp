#include "sim/execution/batch.hpp"

#include <algorithm>

namespace workbook::sim {
namespace {

void add_missing(std::vector<DevicePointer>& to, const std::vector<DevicePointer>& from) {
  for (const DevicePointer array : from) {
    if (std::ranges::find(to, array) == to.end()) to.push_back(array);
  }
}

}  // namespace

void add_result(LaunchResult& whole, LaunchResult later) {
  LaunchRecord& record = whole.record;
  if (later.record.counters) {
    record.counters = record.counters.value_or(Counters{}) += *later.record.counters;
  }
  for (LineCounters& line : later.record.lines) {
    const auto known = std::ranges::lower_bound(record.lines, line.where, {}, &LineCounters::where);
    if (known != record.lines.end() && known->where == line.where) {
      known->counters += line.counters;
    } else {
      record.lines.insert(known, std::move(line));
    }
  }
  for (Finding& finding : later.findings) add_finding(whole.findings, std::move(finding));
  whole.printed.append(later.printed, 0, kMaxPrintedBytes - whole.printed.size());
  add_missing(whole.written_arrays, later.written_arrays);
  add_missing(whole.touched_shared_with_host, later.touched_shared_with_host);
  std::ranges::sort(whole.touched_shared_with_host);
  whole.order_dependent |= later.order_dependent;
  whole.skipped_barrier |= later.skipped_barrier;
}

}  // namespace workbook::sim
