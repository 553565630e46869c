// Places an answer's files as a workbook has them, each header where its #include will look.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/submissions/answer_file.hpp"
#include "classroom/submissions/handed_files.hpp"
#include "course/cell.hpp"

namespace workbook::classroom {

class AnswerLayout {
 public:
  /// Both must outlive this.
  AnswerLayout(const HandedFiles& handed, const Cell& cell) : handed_(&handed), cell_(&cell) {}

  /// The first one that is added is the answer's first file.
  void add(const HandedFile& file, const std::string& place);
  /// The same for what is not the student's.
  void add_text(const std::string& text, const std::string& place);
  /// Adds all that the files so far include.
  void add_headers();

  bool holds(const HandedFile& file) const { return place_of_.contains(&file); }
  /// Whether any of the student's files here defines the function, or so much as names it.
  bool defines(const std::string& function) const;
  bool mentions(const std::string& function) const;

  AnswerFile answer() const;

 private:
  struct Placed {
    std::string place, hash, text;
    const HandedFile* origin = nullptr;
  };

  void add_header(const HandedFile& includer, const std::string& from, const std::string& name,
                  bool quoted);
  const HandedFile* find_header(const HandedFile& includer, const std::string& name, bool quoted);
  bool course_has(const std::string& name) const;
  bool is_free(const std::string& place) const;

  const HandedFiles* handed_;
  const Cell* cell_;
  std::vector<Placed> placed_;
  std::size_t searched_ = 0;  ///< How many of those have their headers.
  std::map<const HandedFile*, std::string> place_of_;
  AnswerFile trouble_{.state = AnswerFile::State::found};
};

/// Whether they all have one text.
bool are_alike(const HandedFiles& handed, const std::vector<const HandedFile*>& files);
AnswerFile ambiguous_among(const std::string& what, const std::vector<const HandedFile*>& files);
AnswerFile unreadable(const HandedFile& file);

}  // namespace workbook::classroom
