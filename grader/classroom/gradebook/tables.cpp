#include "classroom/gradebook/tables.hpp"

#include <algorithm>
#include <set>

#include "text/csv.hpp"

namespace workbook::classroom {
namespace {

/// The labels of the adjustments that have points: parts, then lateness, then bonuses.
std::vector<std::string> adjustment_columns(const ClassResults& results) {
  std::set<std::pair<Adjustment::Kind, std::string>> used;
  for (const StudentMarks& marks : results.students) {
    for (const Adjustment& one : marks.adjustments) {
      if (one.has_points()) used.emplace(one.kind, one.label());
    }
  }
  std::vector<std::string> labels;
  labels.reserve(used.size());
  for (const auto& [kind, label] : used) labels.push_back(label);
  return labels;
}

std::optional<double> points_under(const std::string& label, const StudentMarks& marks) {
  double sum = 0;
  for (const Adjustment& one : marks.adjustments) {
    if (one.label() != label) continue;
    if (one.blank) return std::nullopt;
    sum += one.points;
  }
  return sum;
}

std::string status_of(const StudentMarks& marks) {
  if (marks.is_excused()) return "excused";
  return marks.is_absent() ? "absent" : "";
}

}  // namespace

std::string grades_table(const ClassResults& results) {
  std::vector<Column> assignments = results.scheme.columns;
  std::erase_if(assignments, [](const Column& column) { return !column.is_assignment; });
  CsvFields header{"student", "total", "max"};
  for (const SchemeCell& cell : results.scheme.cells) header.push_back(cell.id);
  for (const Column& column : assignments) header.push_back(column.name);
  const std::vector<std::string> labels = adjustment_columns(results);
  header.insert(header.end(), labels.begin(), labels.end());
  const bool has_status = std::any_of(results.students.begin(), results.students.end(),
                                      [](const auto& marks) { return !status_of(marks).empty(); });
  if (has_status) header.emplace_back("status");
  std::string table = csv_line(header);
  for (const StudentMarks& marks : results.students) {
    CsvFields row{marks.student.id, mark_text(marks.total()),
                  mark_text(max_points_of(results.scheme))};
    for (const CellMark& mark : marks.cells) row.push_back(mark_text(mark.points()));
    for (const Column& column : assignments) row.push_back(mark_text(marks.total(column)));
    for (const std::string& label : labels) row.push_back(mark_text(points_under(label, marks)));
    if (has_status) row.push_back(status_of(marks));
    table += csv_line(row);
  }
  return table;
}

std::string attention_table(const ClassResults& results) {
  std::string table = csv_line({"student", "cell", "matter", "detail"});
  for (const AttentionItem& item : results.attention) {
    table += csv_line({item.student, item.cell, std::string(name_of(item.kind)), item.detail});
  }
  return table;
}

std::string changes_table(const ClassResults& results) {
  std::string table = csv_line({"student", "cell", "before", "after", "cause", "time"});
  for (const Change& change : results.changes) {
    table += csv_line(
        {change.student, change.cell, change.before, change.after, change.cause, change.time});
  }
  return table;
}

}  // namespace workbook::classroom
