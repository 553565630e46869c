#include "classroom/marking/final_marks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/dates.hpp"
#include "report/points.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

std::string with_reason(const std::string& sentence, const std::string& reason) {
  return reason.empty() ? sentence : sentence + " " + reason;
}

/// Adjusts one student's mark for one assignment.
class Adjuster {
 public:
  Adjuster(StudentMarks& marks, const Column& column, bool is_only_column, Arrival arrival,
           const Circumstances& known, std::vector<AttentionItem>& attention)
      : marks_(marks),
        column_(column),
        assignment_(is_only_column ? "" : column.name),
        arrival_(arrival),
        known_(known),
        attention_(attention) {}

  void run() {
    if (const Adjustment* excused = known_.find(Kind::excused, "excused")) {
      add(*excused);
      flag(Flag::excused, "", excused->reason);
    } else {
      add_parts();
      if (is_absent()) add_absence();
      add_extension();
      if (has_work()) add_lateness();
      add_bonuses();
    }
    for (const Adjustment& comment : known_.given) {
      if (comment.kind == Kind::note) marks_.adjustments.push_back(comment);
    }
  }

 private:
  using Kind = Adjustment::Kind;
  using Flag = AttentionItem::Kind;

  void add(Adjustment adjustment) {
    adjustment.assignment = assignment_;
    marks_.adjustments.push_back(std::move(adjustment));
  }

  void flag(Flag kind, const std::string& part, const std::string& detail) {
    attention_.push_back(
        {kind, marks_.student.id, std::string(trim(assignment_ + " " + part)), detail});
  }

  bool is_absent() const { return arrival_ != Arrival::in_download && arrival_ != Arrival::added; }

  bool any_cell(bool (*test)(const CellMark&)) const {
    for (std::size_t i = 0; i < marks_.cells.size(); ++i) {
      if (column_.points[i] > 0 && test(marks_.cells[i])) return true;
    }
    return false;
  }

  bool has_instructors_points() const {
    return any_cell([](const CellMark& mark) { return mark.overridden.given; }) ||
           std::any_of(known_.given.begin(), known_.given.end(),
                       [](const Adjustment& given) { return given.has_points(); });
  }

  /// In a marking of several assignments, a download may be of only one.
  bool has_work() const {
    if (known_.submitted || known_.late_by) return true;
    return !is_absent() && (assignment_.empty() || any_cell([](const CellMark& mark) {
                              return mark.answer.state != AnswerFile::State::missing;
                            }));
  }

  void add_parts() {
    for (const HandPart& part : column_.by_hand) {
      const Adjustment* given = known_.find(Kind::by_hand, part.name);
      const bool blank = given == nullptr && !is_absent();
      add(given != nullptr ? *given
                           : Adjustment{Kind::by_hand, part.name, "", 0, part.max_points, blank});
      if (!blank) continue;
      flag(Flag::by_hand, part.name,
           fmt::format("Give 0 to {} points in adjustments.csv.", mark_text(part.max_points)));
    }
  }

  void add_absence() {
    const bool blank = arrival_ != Arrival::absent && !has_instructors_points();
    const bool elsewhere = arrival_ == Arrival::not_downloaded;
    add({.kind = Kind::absent,
         .name = "absent",
         .reason = elsewhere ? "The work has not reached the grader." : "Nothing was handed in.",
         .blank = blank});
    if (elsewhere && blank) {
      flag(Flag::not_downloaded, "", "The worksheet has a submission: download it, and --add it.");
    } else {
      flag(Flag::absent, "", "Nothing was handed in.");
    }
  }

  std::int64_t due() const {
    return known_.extended_to ? known_.extended_to->seconds : column_.due;
  }

  void add_extension() {
    if (!known_.extended_to) return;
    add({Kind::note, "extension",
         with_reason(fmt::format("Until {}.", zoned_time_text({due(), column_.zone})),
                     known_.extended_to->reason)});
  }

  /// In whole minutes, which is all that Moodle gives: 23:59:30 is in time for 23:59.
  std::optional<StatedTime> lateness() const {
    if (known_.late_by) return known_.late_by;
    std::optional<StatedTime> time = known_.submitted;
    if (!time && known_.platform_time) time = {*known_.platform_time};
    if (time) {
      time->seconds =
          (time->seconds / kSecondsInAMinute - due() / kSecondsInAMinute) * kSecondsInAMinute;
    }
    return time;
  }

  void add_lateness() {
    const LatePolicy& policy = column_.late;
    const std::optional<StatedTime> late = lateness();
    if (late && late->seconds > policy.grace) {
      add_penalty(*late);
    } else if (known_.late_by || known_.submitted) {
      if (late && !late->reason.empty()) add({Kind::note, "on time", late->reason});
    } else if (policy.costs_points()) {
      flag_doubtful_time(late.has_value());
    }
  }

  void flag_doubtful_time(bool has_time) {
    if (marks_.student.late) {
      leave_lateness_open("Canvas says that it is late, but not how late.");
    } else if (!known_.unreadable_time.empty()) {
      leave_lateness_open(
          fmt::format("The worksheet's \"{}\" cannot be read as a time.", known_.unreadable_time));
    } else if (arrival_ == Arrival::added) {
      flag(Flag::untimed, "", "It was added later, but nothing says that it is late.");
    } else if (!has_time && marks_.student.origin != Student::Origin::canvas &&
               marks_.student.origin != Student::Origin::anonymous_canvas) {
      flag(Flag::untimed, "", "Nothing says when it was handed in.");
    }
  }

  void leave_lateness_open(const std::string& why) {
    add({.kind = Kind::late,
         .name = "late",
         .reason = "The instructor has yet to say whether there is a penalty.",
         .blank = true});
    flag(Flag::late_unknown, "", why + " Give `submitted` or `late` in adjustments.csv.");
  }

  void add_penalty(const StatedTime& late) {
    const LatePolicy& policy = column_.late;
    const double penalty = report::rounded_points(
        policy.penalty(late.seconds, marks_.known_points(column_), max_points_of(column_)));
    const bool cut_off = policy.cutoff >= 0 && late.seconds > policy.cutoff;
    const std::string words = fmt::format("Handed in {} late{}.", duration_text(late.seconds),
                                          cut_off ? ", past the cut-off" : "");
    add({Kind::late, "late", with_reason(words, late.reason), 0 - penalty});
    flag(Flag::late, "", fmt::format("{} The penalty is {}.", words, mark_text(penalty)));
  }

  /// Deductions come last, and stop at 0.
  void add_bonuses() {
    for (const char* name : {"bonus", "deduction"}) {
      for (Adjustment given : known_.given) {
        if (given.kind != Kind::bonus || given.name != name) continue;
        if (const auto total = marks_.total(column_)) {
          given.points = std::max(given.points, 0 - *total);
        }
        add(given);
      }
    }
  }

  StudentMarks& marks_;
  const Column& column_;
  std::string assignment_;
  Arrival arrival_;
  const Circumstances& known_;
  std::vector<AttentionItem>& attention_;
};

}  // namespace

std::vector<AttentionItem> adjust_marks(StudentMarks& marks, const Scheme& scheme, Arrival arrival,
                                        std::map<std::string, Circumstances> circumstances) {
  std::vector<AttentionItem> attention;
  marks.adjustments.clear();
  bool lateness_is_dealt_with = false;
  for (const Column& column : scheme.columns) {
    Adjuster(marks, column, scheme.columns.size() == 1, arrival, circumstances[column.name],
             attention)
        .run();
    const Circumstances& known = circumstances[column.name];
    lateness_is_dealt_with =
        lateness_is_dealt_with || column.late.costs_points() || known.late_by || known.submitted;
  }
  if (marks.student.late && !lateness_is_dealt_with) {
    attention.push_back({AttentionItem::Kind::late, marks.student.id, "", "Canvas says so."});
  }
  return attention;
}

}  // namespace workbook::classroom
