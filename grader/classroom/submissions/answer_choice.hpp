// Chooses, among what a student handed in, the files that answer a cell.
#pragma once

#include <string>
#include <vector>

#include "classroom/submissions/answer_file.hpp"
#include "classroom/submissions/handed_files.hpp"
#include "course/cell.hpp"

namespace workbook::classroom {

/// `all_cells` are the ids of the course, so that one cell's file is not taken for another's.
/// A missing answer has no `problem` yet.
AnswerFile choose_answer(const HandedFiles& handed, const Cell& cell,
                         const std::vector<std::string>& all_cells);

/// With the instructor's choice of the first file: its path, or the end of that. It is missing if
/// there is no such file.
AnswerFile named_answer(const HandedFiles& handed, const Cell& cell, const std::string& name);

}  // namespace workbook::classroom
