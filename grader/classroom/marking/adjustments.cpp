#include "classroom/marking/adjustments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "classroom/marking/instructor_table.hpp"
#include "course/dates.hpp"
#include "report/points.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

struct AdjustmentRow {
  std::string what, value, reason;

  /// A comment or an excuse may stand in either column.
  std::string words() const { return std::string(trim(value + " " + reason)); }
};

const HandPart* part_named(const Column& column, const std::string& name) {
  const auto found = std::find_if(column.by_hand.begin(), column.by_hand.end(),
                                  [&](const HandPart& part) { return part.name == name; });
  return found == column.by_hand.end() ? nullptr : &*found;
}

const Column& column_for(const std::string& what, const std::string& assignment,
                         const Scheme& scheme) {
  std::vector<std::string> known(std::begin(kAdjustmentWords), std::end(kAdjustmentWords)), names;
  const bool is_part = std::count(known.begin(), known.end(), what) == 0;
  std::vector<const Column*> fitting;
  for (const Column& column : scheme.columns) {
    if (!assignment.empty() && loose_form(assignment) != loose_form(column.name)) continue;
    names.push_back(column.name);
    for (const HandPart& part : column.by_hand) known.push_back(part.name);
    if (!is_part || part_named(column, what) != nullptr) fitting.push_back(&column);
  }
  if (names.empty()) {
    throw Error(fmt::format("\"{}\" is not an assignment of this marking", assignment));
  }
  if (fitting.empty()) {
    throw Error(fmt::format("`what` is one of {}, not \"{}\"{}", join(known, ", "), what,
                            nearest_words(what, known)));
  }
  if (fitting.size() > 1 && what != "comment") {
    throw Error(fmt::format("add a column `assignment`, to say which of {} this row is for",
                            join(names, ", ")));
  }
  return *fitting.front();
}

void add_time(const AdjustmentRow& row, const Column& column, Circumstances& known) {
  if (column.zone.empty()) {
    throw Error(fmt::format("`{}` needs an assignment that has `due` in course.yaml", row.what));
  }
  const auto state = [&](std::optional<StatedTime>& time, std::int64_t seconds) {
    if (time && time->seconds != seconds) {
      throw Error(fmt::format("another row gives this student another `{}`", row.what));
    }
    time = {seconds, row.reason};
  };
  if (row.what == "submitted") {
    state(known.submitted, read_time(row.value, column.zone, DateAlone::refused).seconds);
  } else if (row.what == "late") {
    state(known.late_by, read_duration(row.value));
  } else {
    const std::int64_t until =
        looks_like_date(row.value)
            ? read_time(row.value, column.zone, DateAlone::end_of_day).seconds
            : column.due + read_duration(row.value);
    if (until < column.due) throw Error("this extension ends before the assignment is due");
    state(known.extended_to, until);
  }
}

double points_between(const AdjustmentRow& row, double least, double most) {
  const std::optional<double> points = csv_number(row.value);
  if (!points || *points < least || *points > most) {
    throw Error(fmt::format("points for {} are a number from {} to {}, not \"{}\"", row.what,
                            mark_text(least), mark_text(most), row.value));
  }
  return report::rounded_points(*points + 0.0);
}

Adjustment adjustment_in(const AdjustmentRow& row, const Column& column) {
  using Kind = Adjustment::Kind;
  const double most = max_points_of(column);
  if (row.what == "comment") return {Kind::note, row.what, row.words()};
  if (row.what == "excused") {
    const std::string value = lower_case(row.value);
    if (value == "no" || value == "false" || value == "0") {
      throw Error("to leave a student unexcused, remove the row");
    }
    return {Kind::excused, row.what, value == "yes" || value == "true" ? row.reason : row.words()};
  }
  if (const HandPart* part = part_named(column, row.what)) {
    return {Kind::by_hand, row.what, row.reason, points_between(row, 0, part->max_points),
            part->max_points};
  }
  double points = points_between(row, -most, most);
  if (row.what == "deduction") points = 0 - std::abs(points);
  return {Kind::bonus, points < 0 ? "deduction" : "bonus", row.reason, points};
}

void add_adjustment(const AdjustmentRow& row, const Column& column, Circumstances& known) {
  // Such a row waits to be filled in, as in a list of the whole class.
  if (row.words().empty() && row.what != "excused") return;
  if (row.what == "submitted" || row.what == "late" || row.what == "extension") {
    add_time(row, column, known);
    return;
  }
  const Adjustment given = adjustment_in(row, column);
  if (std::count(known.given.begin(), known.given.end(), given) > 0) return;
  const Adjustment* other = known.find(Adjustment::Kind::by_hand, given.name);
  if (other == nullptr) {
    known.given.push_back(given);
  } else if (other->points != given.points) {
    throw Error(fmt::format("another row gives this student other points for {}", given.name));
  }
}

}  // namespace

const Adjustment* Circumstances::find(Adjustment::Kind kind, const std::string& name) const {
  const auto found = std::find_if(given.begin(), given.end(), [&](const Adjustment& one) {
    return one.kind == kind && one.name == name;
  });
  return found == given.end() ? nullptr : &*found;
}

void read_adjustments(const std::filesystem::path& file, const std::vector<Student>& students,
                      const Scheme& scheme, ClassCircumstances& circumstances) {
  read_instructor_table(file, {"student", "what", "value"}, [&](const FieldByName& field) {
    const std::string student = student_named(field("student"), students);
    const AdjustmentRow row{lower_case(field("what")), field("value"), field("reason")};
    const Column& column = column_for(row.what, field("assignment"), scheme);
    add_adjustment(row, column, circumstances[student][column.name]);
  });
}

}  // namespace workbook::classroom
