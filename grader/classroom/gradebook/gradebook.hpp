// The course's own lists of the class: who is enrolled, what they say of each student, and the
// files that go back to them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "classroom/gradebook/canvas.hpp"
#include "classroom/gradebook/moodle.hpp"
#include "classroom/gradebook/roster.hpp"
#include "classroom/marking/final_marks.hpp"
#include "classroom/submissions/download.hpp"

namespace workbook::classroom {

struct GradebookRequest {
  std::optional<std::filesystem::path> worksheet, canvas_export, roster;
  std::string canvas_column;
  bool absent_is_blank = false;
};

class Gradebook {
 public:
  /// Throws Error when a file does not fit the class or the scheme.
  Gradebook(const GradebookRequest& request, const Download& download, const Scheme& scheme);

  /// Those who handed in work, then those who did not.
  const std::vector<Student>& students() const { return students_; }
  std::vector<Student> absent() const { return {students_.begin() + present_, students_.end()}; }
  Arrival arrival_of(const std::string& student) const;

  /// Adds the platforms' times, extensions and excuses, where the instructor has given none.
  void add_circumstances(const Scheme& scheme, ClassCircumstances& circumstances) const;

  std::vector<AttentionItem> mismatches(const ClassResults& results) const;
  /// The name and the content of each file to upload.
  std::vector<std::pair<std::string, std::string>> uploads(const ClassResults& results,
                                                           const ResultsFolder& folder) const;
  /// What to know before uploading them.
  std::vector<std::string> advice(const ClassResults& results) const;

 private:
  void add_absent(Student student, Arrival arrival);

  std::optional<Worksheet> worksheet_;
  std::optional<CanvasExport> canvas_;
  std::optional<Roster> roster_;
  std::vector<Student> students_;
  std::size_t present_;
  std::map<std::string, Arrival> arrivals_;
  std::map<std::string, std::vector<std::string>> download_names_;
};

/// Whether `uploads` can give a file of this name.
bool is_upload_name(const std::string& name);

}  // namespace workbook::classroom
