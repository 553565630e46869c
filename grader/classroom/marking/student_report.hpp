// What a student is shown of a marking: no hidden case, and no secret seed.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "classroom/marking/results_folder.hpp"

namespace workbook::classroom {

/// Its points are the final ones, and a cell's notice says why where they are not the grader's.
Report student_report(const StudentMarks& marks, const ResultsFolder& folder);

/// The JSON report, with whose it is, which revision, and for each cell its `mark`, null if blank.
std::string student_json(const Report& report, const StudentMarks& marks, std::size_t revision);

/// As in "Total: 16 of 20 points".
std::string total_line(const StudentMarks& marks);

/// The whole report as plain text.
std::string student_text(const StudentMarks& marks, const ResultsFolder& folder);

/// Puts the graded files under `root` by the names that findings give them, for the printers.
void lay_out_answers(const StudentMarks& marks, const ResultsFolder& folder,
                     const std::filesystem::path& root);

}  // namespace workbook::classroom
