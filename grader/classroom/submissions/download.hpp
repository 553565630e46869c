// Reads a class's submissions: a folder a student, or a Canvas or Moodle download, zipped or not.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "classroom/submissions/naming.hpp"
#include "classroom/submissions/submission.hpp"

namespace workbook::classroom {

struct HandIn {
  Student student;
  std::vector<Answer> answers;  ///< One for each wanted cell, in order.
};

struct Download {
  std::vector<HandIn> hand_ins;     ///< By student id.
  std::vector<std::string> strays;  ///< Sources that are in no student's folder or name.
};

/// Throws Error when `root` cannot be read or holds no student;
/// what is wrong with one submission is in its answers.
Download read_download(const std::filesystem::path& root, const AnswerSearch& search);

}  // namespace workbook::classroom
