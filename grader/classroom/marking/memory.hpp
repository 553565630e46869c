// What a marking's folder remembers for the next run: the options, the seed, and who handed in
// what, so that no download is needed again.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/marking/marks.hpp"
#include "classroom/submissions/download.hpp"

namespace workbook::classroom {

struct KeptAnswer {
  AnswerFile answer;
  /// Of added work: the text hash that the main download had then. Once that has other work, the
  /// main download's is the newer.
  std::string replaces;
};

struct KeptWork {
  Student student;
  std::vector<std::string> names;             ///< As in Download.
  std::map<std::string, KeptAnswer> answers;  ///< By cell id, of each that was looked for.
  std::vector<HandedFile> files;
};

struct KeptDownload {
  std::vector<std::string> paths;
  std::map<std::string, KeptWork> students;
  std::vector<std::string> strays;
};

struct Memory {
  std::map<std::string, std::string> options;  ///< By the names of the command line.
  Seed seed;
  KeptDownload main, added;

  /// `cells` are those that `download` was searched for.
  void replace_main(const std::filesystem::path& path, const Download& download,
                    const std::vector<Cell>& cells);
  /// Withdraws nobody. A cell's untouched stub replaces no answer.
  void add(const std::filesystem::path& path, const Download& download,
           const std::vector<Cell>& cells);

  /// The class, with each student's newest answer to each cell.
  Download whole_class(const Scheme& scheme) const;
};

/// The work that `marks` rest on, for a folder that has no memory.
KeptWork work_behind(const StudentMarks& marks);

}  // namespace workbook::classroom
