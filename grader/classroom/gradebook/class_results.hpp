// The outcome of marking a class, and the matters in it that the instructor should look at.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "classroom/marking/changes.hpp"
#include "classroom/marking/results_folder.hpp"

namespace workbook::classroom {

struct Matter {
  /// Most pressing first. Those up to `unreadable` leave a mark blank.
  enum class Kind {
    machine_failure,
    unsupported,
    ambiguous,
    unreadable,
    gradebook,
    stray,
    model_answer,
    identical,
    missing,
    late,
  };
  Kind kind = Kind::missing;
  std::string student, cell, detail;

  bool leaves_blank() const { return kind <= Kind::unreadable; }
};

/// As in attention.csv, such as "machine-failure".
std::string_view name_of(Matter::Kind kind);
std::string_view heading_of(Matter::Kind kind);

struct ClassResults {
  Scheme scheme;
  Shard shard;
  std::vector<StudentMarks> students;  ///< By id.
  std::vector<Matter> matters;         ///< By kind.
  std::vector<Change> changes;         ///< Of every re-mark, the latest first.
  std::vector<Change> new_changes;     ///< Of this run.
  std::vector<std::string> files;      ///< The tables that were written.

  std::vector<Matter> matters_of(Matter::Kind kind) const;
  /// Each kind that occurs, in order.
  std::vector<Matter::Kind> matter_kinds() const;
};

/// Those that the marks themselves show.
std::vector<Matter> matters_in(const ClassResults& results, const std::vector<std::string>& strays);

}  // namespace workbook::classroom
