// Students' reports in the archives that Moodle and Canvas take back in one upload.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/gradebook/class_results.hpp"
#include "classroom/gradebook/moodle.hpp"

namespace workbook::classroom {

/// Both are of the reports in `folder`, and are nothing when no student is from that platform.
/// With a worksheet, a group's report goes to each of its members.
std::optional<std::string> moodle_feedback(const ClassResults& results, const ResultsFolder& folder,
                                           const std::optional<Worksheet>& worksheet);
/// `names` are the download's, by student.
std::optional<std::string> canvas_feedback(
    const ClassResults& results, const ResultsFolder& folder,
    const std::map<std::string, std::vector<std::string>>& names);

}  // namespace workbook::classroom
