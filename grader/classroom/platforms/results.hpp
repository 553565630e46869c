// A submission's results, in the JSON that each course platform reads.
#pragma once

#include <string>

#include "classroom/platforms/platform.hpp"

namespace workbook::classroom {

std::string gradescope_results(const Graded& graded);

/// A submission with a blank mark, or with nothing that compiles, is not gradable, and so costs
/// the student no attempt.
std::string prairielearn_results(const Graded& graded);

/// Scores are whole numbers, rounded down. Whose result it is comes from the environment.
std::string classroom50_results(const Graded& graded);

}  // namespace workbook::classroom
