#include "grading/writer_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace workbook {
namespace {

/// With a single writer each, in rising order, no thread has written two elements.
bool writers_only_rise(const ArrayLog& stores) {
  if (stores.writers.size() > 1) return false;
  std::uint64_t last = 0;
  for (const StoreId store : stores.writers.front()) {
    if (store == 0) continue;
    if (AccessLog::thread_number(store) <= last) return false;
    last = AccessLog::thread_number(store);
  }
  return true;
}

struct ThreadWrites {
  std::uint64_t thread = 0, elements = 0;
};

/// The first of the threads that wrote the most elements.
ThreadWrites busiest_thread(const ArrayLog& stores, std::uint64_t thread_count) {
  std::vector<std::uint64_t> threads;
  for (const std::vector<StoreId>& layer : stores.writers) {
    for (const StoreId store : layer) {
      if (store != 0) threads.push_back(AccessLog::thread_number(store));
    }
  }
  ThreadWrites largest;
  // Counting is quicker than sorting, but its memory would grow with the grid.
  if (thread_count <= 4 * threads.size()) {
    std::vector<std::uint32_t> counts(thread_count);
    for (const std::uint64_t thread : threads) ++counts[thread];
    const auto most = std::max_element(counts.begin(), counts.end());
    return {static_cast<std::uint64_t>(most - counts.begin()), *most};
  }
  std::sort(threads.begin(), threads.end());
  for (auto run = threads.begin(); run != threads.end();) {
    const auto end = std::upper_bound(run, threads.end(), *run);
    if (const std::uint64_t count = end - run; count > largest.elements) largest = {*run, count};
    run = end;
  }
  return largest;
}

}  // namespace

std::optional<Finding> check_writers_per_element(const ArrayEvidence& array, std::size_t most) {
  const ArrayLog& stores = array.stores;
  for (std::uint64_t i = 0; most < stores.writers.size() && i < stores.elements; ++i) {
    if (stores.writer(i, most) == 0) continue;
    const StoreId later = stores.writer(i), earlier = stores.writer(i, 1);
    Finding finding = array.finding(FindingKind::rule, i, later);
    finding.message =
        fmt::format("{} is written by more than {}: by {}, and by {}{}", array.element_text(i),
                    most == 1 ? "one thread" : fmt::format("{} threads", most),
                    array.log.thread_text(later), array.log.thread_text(earlier),
                    array.log.same_launch(later, earlier) ? "" : " of an earlier launch");
    return finding;
  }
  // An element with no writer and a wrong value is reported as a wrong output.
  const Comparison& comparison = array.comparison;
  const StoreId* writers = stores.writers.empty() ? nullptr : stores.writers.front().data();
  for (std::uint64_t i = 0; i < stores.elements; ++i) {
    if (writers != nullptr && writers[i] != 0) continue;
    if (comparison.states()[i] != ElementState::right || comparison.is_unchanged(i)) continue;
    Finding finding = array.finding(FindingKind::rule, i, 0);
    finding.message = array.element_text(i) +
                      " got its value from a copy or a fill, not from a thread of a kernel";
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> check_elements_per_thread(const ArrayEvidence& array, std::uint64_t most) {
  const ArrayLog& stores = array.stores;
  if (stores.writers.empty() || (most >= 1 && writers_only_rise(stores))) return std::nullopt;
  const ThreadWrites busiest = busiest_thread(stores, array.log.thread_count());
  for (std::uint64_t i = 0; busiest.elements > most && i < stores.elements; ++i) {
    for (const std::vector<StoreId>& layer : stores.writers) {
      if (AccessLog::thread_number(layer[i]) != busiest.thread) continue;
      Finding finding = array.finding(FindingKind::rule, i, layer[i]);
      finding.message = fmt::format("one thread writes {} elements of {}, and may write at most {}",
                                    busiest.elements, stores.name, most);
      return finding;
    }
  }
  return std::nullopt;
}

std::optional<Finding> check_writer(const ArrayEvidence& array, Formula& writer) {
  const ArrayLog& stores = array.stores;
  for (std::uint64_t i = 0; i < stores.elements; ++i) {
    for (std::size_t layer = 0; stores.writer(i, layer) != 0; ++layer) {
      const StoreId store = stores.writer(i, layer);
      const double wanted = writer(static_cast<double>(i));
      if (static_cast<double>(array.log.thread_in_launch(store)) == wanted) continue;
      Finding finding = array.finding(FindingKind::rule, i, store);
      finding.message = fmt::format(
          "{} is written by thread {} of the grid, and belongs to thread {}", array.element_text(i),
          array.log.thread_in_launch(store), format_number(wanted));
      return finding;
    }
  }
  return std::nullopt;
}

}  // namespace workbook
