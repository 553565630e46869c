// The web pages of a marking. Each is one file, which needs no network.
#pragma once

#include <filesystem>
#include <string>

#include "classroom/gradebook/class_results.hpp"

namespace workbook::classroom {

/// For the instructor: pass rates, the commonest findings, what needs attention, and all marks.
std::string class_page(const ClassResults& results);

/// Of a result as it is stored: nothing is run again. Its sources are read from `source_root`.
std::string report_page(const std::string& title, const Report& report,
                        const std::filesystem::path& source_root);

/// `report` is from `student_report`.
std::string student_page(const Report& report, const StudentMarks& marks,
                         const ResultsFolder& folder);

}  // namespace workbook::classroom
