// A marked class, laid out for the tools that look for copied work.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

#include "classroom/marking/results_folder.hpp"
#include "course/course.hpp"

namespace workbook::classroom {

/// Writes for each cell `submissions/STUDENT/` and `base/`, which JPlag and copydetect read, and
/// Dolos's `info.csv`. Returns how many answers each cell has. Throws Error.
std::map<std::string, std::size_t> export_class(const ResultsFolder& folder, const Course& course,
                                                const std::filesystem::path& out);

}  // namespace workbook::classroom
