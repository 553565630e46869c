// A workbook of one's own, made from the course that came with the grader.
#pragma once

#include <filesystem>

#include "classroom/handout.hpp"

namespace workbook::classroom {

/// Makes it in `folder`, or updates the one there and loses nothing of the user's. Throws Error,
/// having changed nothing, if it fails or the folder holds some other course.
HandoutSummary write_workbook(const std::filesystem::path& folder);

}  // namespace workbook::classroom
