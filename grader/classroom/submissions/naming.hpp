// What the names in a download say: whose a file is, and which cell it answers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace workbook::classroom {

struct Student {
  enum class Origin { folder, canvas, anonymous_canvas, moodle };
  std::string id;  ///< Unique in the class, and safe as a file's name.
  std::string name;
  Origin origin = Origin::folder;
  std::string platform_id;  ///< Canvas's user id, or Moodle's participant number.
  bool late = false;

  bool operator==(const Student&) const = default;
};

struct DownloadName {
  Student student;       ///< Its `id` is not yet safe.
  std::string file;      ///< As the student named it; empty when it names a folder or no file.
  bool of_quiz = false;  ///< Canvas takes no feedback back under such a name.
};

/// `<name>[_LATE]_<user>_<attachment>_<file>`, or `[LATE_]anon_<id>_<attachment>_<file>`, or from
/// a quiz `<name><user>_question_<question>_<attachment>_<file>`.
std::optional<DownloadName> parse_canvas_name(std::string_view name);

/// `<Full Name>_<participant>_assignsubmission_<plugin>[_[<file>]]`.
std::optional<DownloadName> parse_moodle_name(std::string_view name);

/// Printable UTF-8 of a length that any file system takes.
std::string safe_student_id(std::string_view raw);

/// Whether `name` is `wanted` in any letter case, also with the `-1`, ` (1)` or `-<UUID>` of a
/// repeated upload, with `.txt` after it, or with `_` for a space.
bool is_upload_of(std::string_view name, const std::string& wanted);

/// As an editor leaves one.
bool is_backup(std::string_view name);

/// Whether a source may hide under this name, as in `lab2.cu.txt`.
bool may_be_source(std::string_view name);

/// Which of `ids` a file answers: `<id>.cu` in any letter case, also as a repeated upload.
std::optional<std::string> cell_of_file(std::string_view name, const std::vector<std::string>& ids);

}  // namespace workbook::classroom
