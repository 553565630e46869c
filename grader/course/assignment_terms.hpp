// What course.yaml says of an assignment beside its cells: when it is due, what lateness costs, and
// which parts are marked by hand.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace workbook {

struct Node;

struct Penalty {
  double amount = 0;
  bool is_percent = true;  ///< Otherwise points.

  bool operator==(const Penalty&) const = default;
};

/// Lengths of time are in seconds, from when the work is due.
struct LatePolicy {
  std::int64_t period = 0;  ///< Each one that is begun costs `each`. 0: none does.
  Penalty each;
  Penalty cap{100};
  bool of_earned = false;  ///< What percentages are of; otherwise of the assignment's maximum.
  std::int64_t grace = 0;
  std::int64_t cutoff = -1;  ///< Later work earns nothing. Negative: there is none.

  bool costs_points() const { return period > 0 || cutoff >= 0; }
  /// For work that is `late`, past the grace, and earned `earned` of `most`. At most `earned`.
  double penalty(std::int64_t late, double earned, double most) const;

  bool operator==(const LatePolicy&) const = default;
};

struct HandPart {
  std::string name;
  double max_points = 0;

  bool operator==(const HandPart&) const = default;
};

struct AssignmentTerms {
  /// As written, and where. Only marking reads it, so a student's machine needs no time zones.
  std::string due, due_origin;
  LatePolicy late;
  std::vector<HandPart> by_hand;
};

/// What a row of adjustments.csv can be, beside the name of a part.
constexpr const char* kAdjustmentWords[] = {"submitted", "late",    "extension", "bonus",
                                            "deduction", "comment", "excused"};

AssignmentTerms read_assignment_terms(const Node& assignment);

}  // namespace workbook
