// Chooses, among what a student handed in, the files that answer a cell.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "classroom/submissions/answer_file.hpp"
#include "classroom/submissions/handed_files.hpp"
#include "course/cell.hpp"

namespace workbook::classroom {

/// So that one cell's file is not taken for another's, nor scan-2.cu for a repeat of scan.cu.
struct CourseCells {
  std::span<const Cell> marked;
  std::vector<std::string> ids;  ///< Of the whole course.
};

/// A missing answer has no `problem` yet.
AnswerFile choose_answer(const HandedFiles& handed, const Cell& cell, const CourseCells& course);

/// With the instructor's choice of one of its files: the path, or the end of that. It is missing if
/// there is no such file.
AnswerFile named_answer(const HandedFiles& handed, const Cell& cell, const CourseCells& course,
                        const std::string& name);

}  // namespace workbook::classroom
