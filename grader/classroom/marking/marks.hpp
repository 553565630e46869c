// A student's marks: the short record from which every gradebook, list and history is made.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "classroom/marking/scheme.hpp"
#include "classroom/submissions/answer_finder.hpp"
#include "classroom/submissions/naming.hpp"
#include "grading/result.hpp"

namespace workbook::classroom {

struct Override {
  bool given = false;
  double points = 0;
  std::string reason;

  bool operator==(const Override&) const = default;
};

struct CellMark {
  SchemeCell cell;
  AnswerFile answer;
  std::string result_key;  ///< Of the full result; empty when nothing was graded.
  Verdict verdict = Verdict::not_started;
  double graded_points = 0;
  std::vector<std::string> faults;  ///< Each kind of error, and each broken rule, once.
  std::string unsupported;          ///< What the simulator could not run.
  std::string failure;              ///< Why the machine gave no result.
  Override overridden;

  /// Takes the verdict, the points and the faults.
  void summarise(const CellResult& result);
  /// Nothing when the mark is blank, for the instructor to decide.
  std::optional<double> points() const;

  bool operator==(const CellMark&) const = default;
};

struct StudentMarks {
  Student student;
  std::vector<CellMark> cells;  ///< As in the scheme; none once the student has left the class.
  Seed seed;
  std::string compiler_version, grader_version;

  /// Each is blank when any of its cells is.
  std::optional<double> total() const;
  std::optional<double> total(const Column& column) const;
  double max_points() const;

  bool operator==(const StudentMarks&) const = default;
};

/// A student's marks as they stood from some time on.
struct Revision {
  std::string time;
  StudentMarks marks;
};

/// As in "2026-03-01T09:30:00Z".
std::string utc_now();

double max_points_of(const Column& column);

/// Empty for a blank.
std::string mark_text(const std::optional<double>& points);

}  // namespace workbook::classroom
