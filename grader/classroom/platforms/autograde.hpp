// Grades one submission on a course platform.
#pragma once

#include <filesystem>

#include "classroom/marking/examiner.hpp"
#include "classroom/platforms/platform.hpp"

namespace workbook::classroom {

/// Writes `results` before the first cell and after each, so that whenever the platform ends the
/// job, what was graded counts. The answers are put under `scratch`, which `Graded` refers to.
Graded autograde(MarkingSettings settings, const Platform& platform,
                 const std::filesystem::path& submission, const std::filesystem::path& results,
                 const std::filesystem::path& scratch, bool holds_hidden);

}  // namespace workbook::classroom
