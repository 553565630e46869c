// A workbook of one's own, made from the course that came with the grader.
#pragma once

#include <filesystem>

#include "classroom/handout.hpp"

namespace workbook::classroom {

/// Makes it in `folder`, or updates the one there and keeps its exercises. Throws Error if the
/// folder holds some other course.
HandoutSummary write_workbook(const std::filesystem::path& folder);

}  // namespace workbook::classroom
