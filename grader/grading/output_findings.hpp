// Turns a comparison into findings, and into the map that pictures and diagnoses read.
#pragma once

#include <vector>

#include "grading/access_log.hpp"
#include "grading/comparison.hpp"

namespace workbook {

/// One array of a finished run.
struct ArrayEvidence {
  const Comparison& comparison;
  const ArrayLog& stores;
  const AccessLog& log;
  bool stores_known = false;  ///< False on a GPU, and for host memory.

  /// The comparison's state, except that a wrong element with no store is `never_written`.
  ElementState state(std::uint64_t index) const;
  /// As in "out[37] (row 2, column 5)".
  std::string element_text(std::uint64_t index, const std::string& field = "") const;
  /// A finding on this element, with the line and thread of `store` if there was one.
  Finding finding(FindingKind kind, std::uint64_t index, StoreId store) const;
};

/// One for each way in which elements are wrong, naming the first such element.
std::vector<Finding> output_findings(const ArrayEvidence& array);

OutputMap output_map(const ArrayEvidence& array);

/// Where what was printed differs from what the reference printed.
std::optional<Finding> printed_finding(const Workload& workload, const std::string& printed);

}  // namespace workbook
