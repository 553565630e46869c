// A marked class, laid out for the tools that look for copied work.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

#include "classroom/bundles/folder_update.hpp"
#include "classroom/marking/results_folder.hpp"
#include "course/course.hpp"

namespace workbook::classroom {

struct ExportSummary {
  std::map<std::string, std::size_t> answers;  ///< How many each cell has.
  BundleChanges files;
};

/// Writes for each cell `submissions/STUDENT/` and `base/`, which JPlag and copydetect read, and
/// Dolos's `info.csv`. Throws Error.
ExportSummary export_class(const ResultsFolder& folder, const Course& course,
                           const std::filesystem::path& out);

}  // namespace workbook::classroom
