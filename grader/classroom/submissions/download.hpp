// Reads a class's submissions: a folder a student, or a Canvas or Moodle download, zipped or not.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "classroom/submissions/answer_finder.hpp"
#include "classroom/submissions/naming.hpp"

namespace workbook::classroom {

struct Submission {
  Student student;
  std::vector<AnswerFile> answers;  ///< One for each wanted cell, in order.
  /// For an override to choose from: the files of each download, the newest first.
  std::vector<std::vector<HandedFile>> files;
};

struct Download {
  std::vector<Submission> submissions;  ///< By student id.
  std::vector<std::string> strays;      ///< Sources that are in no student's folder or name.
  /// By student id: what the platform called each of the student's files, where that says whose.
  std::map<std::string, std::vector<std::string>> names;
  std::set<std::string> added;  ///< The ids of those with work from a further download.
};

/// Throws Error when `root` cannot be read or holds no student;
/// what is wrong with one submission is in its answers.
Download read_download(const std::filesystem::path& root, const AnswerSearch& search);

}  // namespace workbook::classroom
