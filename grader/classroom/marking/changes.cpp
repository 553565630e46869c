#include "classroom/marking/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

constexpr const char* kNotMarked = "not marked";

const CellMark* mark_for(const StudentMarks& marks, const std::string& cell) {
  const auto found = std::find_if(marks.cells.begin(), marks.cells.end(),
                                  [&](const CellMark& mark) { return mark.cell.id == cell; });
  return found == marks.cells.end() ? nullptr : &*found;
}

std::string shown_mark(const CellMark& mark) {
  return mark.points() ? mark_text(mark.points()) : "blank";
}

std::string cause_of(const StudentMarks& before, const CellMark& was, const StudentMarks& after,
                     const CellMark& is) {
  std::vector<std::string> causes;
  const auto blame = [&](bool changed, std::string cause) {
    if (changed) causes.push_back(std::move(cause));
  };
  blame(was.answer.identity() != is.answer.identity() || was.answer.state != is.answer.state,
        was.answer.misnamed == is.answer.misnamed ? "the submission changed"
                                                  : "another file was taken");
  blame(was.waits_for_gpu && !is.waits_for_gpu && was.result_key == is.result_key, "it was timed");
  blame(was.cell.spec_hash != is.cell.spec_hash, "the cell changed");
  blame(was.cell.max_points != is.cell.max_points, "the cell's points changed");
  blame(before.seed.value != after.seed.value, "the seed changed");
  blame(before.compiler_version != after.compiler_version, "the compiler changed");
  blame(was.failure.empty() != is.failure.empty(),
        is.failure.empty() ? "the machine failed last time" : "the machine failed");
  blame(was.overridden != is.overridden,
        is.overridden.given ? "override: " + is.overridden.reason : "the override was removed");
  return causes.empty() ? "the grader changed" : join(causes, "; ");
}

/// All of a student's adjustments that share a label, such as two bonuses.
struct AdjustmentSummary {
  std::string shown = "none";
  std::vector<std::string> texts;
  double points = 0;
};

std::map<std::string, AdjustmentSummary> summaries_of(const StudentMarks& marks) {
  std::map<std::string, AdjustmentSummary> summaries;
  for (const Adjustment& one : marks.adjustments) {
    AdjustmentSummary& summary = summaries[one.label()];
    summary.points += one.points;
    summary.shown = one.has_points() ? mark_text(summary.points) : "given";
    if (one.blank) summary.shown = "blank";
    summary.texts.push_back(one.text());
  }
  return summaries;
}

void add_adjustment_changes(const Revision& before, const Revision& after,
                            std::vector<Change>& changes) {
  auto were = summaries_of(before.marks), are = summaries_of(after.marks);
  for (const auto& [label, was] : were) are.try_emplace(label);
  for (const auto& [label, is] : are) {
    const AdjustmentSummary& was = were[label];
    if (was.texts == is.texts) continue;
    changes.push_back({after.time, after.marks.student.id, label, was.shown, is.shown,
                       is.texts.empty() ? "it no longer applies" : join(is.texts, "; ")});
  }
}

}  // namespace

std::vector<Change> changes_between(const Revision& before, const Revision& after) {
  std::vector<Change> changes;
  const auto add = [&](const CellMark& mark, std::string from, std::string to, std::string cause) {
    changes.push_back({after.time, after.marks.student.id, mark.cell.id, std::move(from),
                       std::move(to), std::move(cause)});
  };
  for (const CellMark& is : after.marks.cells) {
    const CellMark* was = mark_for(before.marks, is.cell.id);
    if (was == nullptr) {
      add(is, kNotMarked, shown_mark(is), "added to the marking");
    } else if (was->points() != is.points() || was->verdict != is.verdict) {
      add(is, shown_mark(*was), shown_mark(is), cause_of(before.marks, *was, after.marks, is));
    }
  }
  for (const CellMark& was : before.marks.cells) {
    if (mark_for(after.marks, was.cell.id) != nullptr) continue;
    add(was, shown_mark(was), kNotMarked,
        after.marks.cells.empty() ? "no longer among the submissions" : "left out of the marking");
  }
  if (!after.marks.cells.empty()) add_adjustment_changes(before, after, changes);
  return changes;
}

}  // namespace workbook::classroom
