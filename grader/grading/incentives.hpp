// Finds where a spec gives more for giving up than for trying.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grading/grade.hpp"

namespace workbook {

struct Mistake {
  std::filesystem::path file;
  bool draws_rule = false;
};

/// One such place, with the points and the remedy. `cell` is one of `Cell::gradable`.
std::optional<std::string> bad_incentive(const Toolkit& toolkit, const Cell& cell,
                                         const GradeOptions& options,
                                         const std::vector<Mistake>& mistakes);

}  // namespace workbook
