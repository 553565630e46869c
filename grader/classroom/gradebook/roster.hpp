// A list of who is enrolled, from which those who handed in nothing are known.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/submissions/naming.hpp"

namespace workbook::classroom {

/// For comparing names: platforms drop spaces and punctuation from the names of files.
std::string without_punctuation(std::string_view name);

/// Printable, and safe as a file's name, whatever a table holds.
std::string id_from_table(std::string_view text);

class Roster {
 public:
  /// `student` is who this is if nothing was handed in. A submission may go by any of `aliases`.
  void enrol(const Student& student, const std::vector<std::string>& aliases);

  const std::vector<Student>& students() const { return students_; }
  /// The place in `students` of the one whom a submission's number, id or name fits.
  std::optional<std::size_t> find(const Student& student) const;
  /// The places of those whom none of `present` fits.
  std::vector<std::size_t> absent(const std::vector<Student>& present) const;

 private:
  std::vector<Student> students_;
  std::multimap<std::string, std::size_t> by_alias_;
};

/// A CSV file with a column such as `student`, or a name on each line. Throws Error.
Roster read_roster(const std::filesystem::path& file);

}  // namespace workbook::classroom
