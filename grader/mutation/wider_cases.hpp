// Cases that a cell does not have: other sizes, other values, and seeded mixtures of both.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "course/cell.hpp"
#include "grading/reference.hpp"

namespace workbook::mutation {

/// Those that change one thing, then the mixtures, each smallest first. All lie in the spec's
/// ranges, and the reference can compute them; the model answer may fail some. The caller has no
/// other threads.
std::vector<Case> wider_cases(const Cell& cell, const Reference& reference, std::uint64_t seed);

/// One of those, as an item of a spec's `cases` that gives the very same inputs.
std::string case_item(const Case& wider);

}  // namespace workbook::mutation
