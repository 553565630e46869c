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
  bool waits_for_gpu = false;  ///< `graded_points` lack those for time.
  std::string why_untimed;     ///< When a GPU was asked for.
  std::string incomplete;      ///< The compiler's words.

  /// Takes the verdict, the points and the faults.
  void summarise(const CellResult& result);
  /// Nothing when the mark is blank, for the instructor to decide.
  std::optional<double> points() const;

  bool operator==(const CellMark&) const = default;
};

/// What joins the cells' points in a student's mark, or is said beside it. The student sees it.
struct Adjustment {
  enum class Kind { note, by_hand, late, bonus, absent, excused };
  Kind kind = Kind::note;
  std::string name;  ///< A part's, or a word such as "late", "deduction" or "comment".
  std::string reason;
  double points = 0, max_points = 0;  ///< Only a part has a maximum.
  bool blank = false;                 ///< Its points are still for the instructor to decide.
  std::string assignment;             ///< Empty when it is of the whole marking.

  bool is_of(const Column& column) const { return assignment.empty() || assignment == column.name; }
  bool has_points() const {
    return kind == Kind::by_hand || kind == Kind::late || kind == Kind::bonus;
  }
  /// As in "late", or "week-1 late".
  std::string label() const { return assignment.empty() ? name : assignment + " " + name; }
  /// As in "report: 4 of 5. Well argued".
  std::string text() const;

  bool operator==(const Adjustment&) const = default;
};

struct StudentMarks {
  Student student;
  std::vector<CellMark> cells;  ///< As in the scheme; none once the student has left the class.
  Seed seed;
  std::string compiler_version, grader_version;
  std::vector<Adjustment> adjustments;

  /// With the adjustments. Each is blank when any cell or adjustment is, or the student is excused.
  std::optional<double> total() const;
  std::optional<double> total(const Column& column) const;
  double max_points() const;
  /// The total, were each blank a 0.
  double known_points(const Column& column) const;

  bool is_absent() const;
  /// From any assignment, or from that one.
  bool is_excused() const;
  bool is_excused(const Column& column) const;

  bool operator==(const StudentMarks&) const = default;
};

/// A student's marks as they stood from some time on.
struct Revision {
  std::string time;
  StudentMarks marks;
};

/// As in "2026-03-01T09:30:00Z".
std::string utc_now();

/// With the parts that are marked by hand.
double max_points_of(const Column& column);
double max_points_of(const Scheme& scheme);

/// Empty for a blank.
std::string mark_text(const std::optional<double>& points);

}  // namespace workbook::classroom
