// A student's answer to one cell, as a marking keeps it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "course/cell.hpp"

namespace workbook::classroom {

struct AnswerFile {
  enum class State { found, missing, ambiguous, unreadable };
  State state = State::missing;
  std::string file;         ///< Within the submission.
  std::string source_hash;  ///< Of the file's bytes.
  std::string text_hash;    ///< Of its text and that of the others, however they were saved.
  std::string problem;      ///< A sentence for the student and the instructor, unless found.
  /// The hashes of its headers and further files, by where they are laid out.
  std::map<std::string, std::string> others;
  std::string misnamed;     ///< Says why a file of another name was taken.
  std::string passed_over;  ///< Says which other files define its entry too.

  /// Of all that is compiled.
  std::string identity() const;
  std::vector<std::string> hashes() const;

  bool operator==(const AnswerFile&) const = default;
};

/// What findings call a student's answer to `cell`, whatever the student called it.
std::string answer_name(const std::string& cell);

/// Where the folder `sources` keeps the file with this hash.
std::filesystem::path kept_source(const std::filesystem::path& sources, const std::string& hash);

/// The same for two files that differ only in encoding, line ends and blank ends.
std::string text_hash_of(std::string_view bytes);
/// As `AnswerFile::text_hash`, of the stub or the model answer. Empty if there is none.
std::string text_hash_of(const Cell& cell, const std::filesystem::path& first_file);
/// Of several files' text hashes, in order. One file's stays as it is.
std::string joint_hash(const std::vector<std::string>& hashes);

/// Writes the answer's files under `root`, by the names that findings give them. Throws Error if
/// `sources` has lost or damaged one.
void lay_out(const AnswerFile& answer, const std::string& cell,
             const std::filesystem::path& sources, const std::filesystem::path& root);

}  // namespace workbook::classroom
