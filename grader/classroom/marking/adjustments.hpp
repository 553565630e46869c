// The instructor's adjustments.csv: times, extensions, bonuses, parts marked by hand and comments.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/marking/marks.hpp"

namespace workbook::classroom {

constexpr const char* kAdjustmentsHeader = "student,what,value,reason\n";

/// A time or a length of time, in seconds.
struct StatedTime {
  std::int64_t seconds = 0;
  std::string reason;
};

/// What the instructor and the platform say of one student's work on one assignment.
struct Circumstances {
  std::optional<StatedTime> submitted, late_by, extended_to;
  /// The platform's, which may be of earlier work than was added since.
  std::optional<std::int64_t> platform_time;
  std::string unreadable_time;  ///< The platform's words, when they are no time that we know.
  std::vector<Adjustment> given;

  const Adjustment* find(Adjustment::Kind kind, const std::string& name) const;
};

/// By student id, then by the name of the scheme's column.
using ClassCircumstances = std::map<std::string, std::map<std::string, Circumstances>>;

/// Adds the rows of `file`, if it exists. A row that cannot be applied is an Error with its line.
/// A row that is given twice counts once.
void read_adjustments(const std::filesystem::path& file, const std::vector<Student>& students,
                      const Scheme& scheme, ClassCircumstances& circumstances);

}  // namespace workbook::classroom
