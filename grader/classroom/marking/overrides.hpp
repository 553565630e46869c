// The instructor's overrides.csv: marks that replace the grader's, and files to grade instead.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/marking/marks.hpp"
#include "classroom/submissions/download.hpp"

namespace workbook::classroom {

constexpr const char* kOverridesHeader = "student,cell,points,reason\n";

/// Each by student id, then by cell id.
struct Overrides {
  struct ChosenFile {
    std::string name;
    std::filesystem::path table;  ///< That names it.
  };
  std::map<std::string, std::map<std::string, Override>> points;
  std::map<std::string, std::map<std::string, ChosenFile>> files;
};

/// Adds the rows of `file`, if it exists. A row that names nobody or no cell, gives impossible
/// points or contradicts another is an Error with its line, since ignoring it would lose an appeal.
void read_overrides(const std::filesystem::path& file, const std::vector<Student>& students,
                    const Scheme& scheme, Overrides& overrides);

/// Puts each chosen file in the place of the answer that was found. Throws Error for one that the
/// student did not hand in.
void take_chosen_files(const Overrides& overrides, const AnswerSearch& search,
                       std::vector<Submission>& submissions);

}  // namespace workbook::classroom
