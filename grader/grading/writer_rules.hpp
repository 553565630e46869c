// The rules on which threads write which elements of an output. Each names its first breach.
#pragma once

#include <optional>

#include "grading/output_findings.hpp"

namespace workbook {

std::optional<Finding> check_writers_per_element(const ArrayEvidence& array, std::size_t most);
std::optional<Finding> check_elements_per_thread(const ArrayEvidence& array, std::uint64_t most);
/// `writer` gives the flat number of the thread that is to write an element.
std::optional<Finding> check_writer(const ArrayEvidence& array, Formula& writer);

}  // namespace workbook
