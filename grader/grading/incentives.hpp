// Finds where a spec gives more for giving up than for trying.
#pragma once

#include <string>
#include <vector>

#include "grading/grade.hpp"

namespace workbook {

struct Mistake {
  std::filesystem::path file;
  bool draws_rule = false;
};

/// A sentence for each, with the points and the remedy. `cell` is one of `Cell::gradable`.
std::vector<std::string> bad_incentives(const Toolkit& toolkit, const Cell& cell,
                                        const GradeOptions& options,
                                        const std::vector<Mistake>& mistakes);

}  // namespace workbook
