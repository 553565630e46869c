#include "classroom/gradebook/tables.hpp"

#include <algorithm>

#include "report/points.hpp"
#include "text/csv.hpp"

namespace workbook::classroom {
namespace {

bool anyone_handed_in(const ClassResults& results, const Column& column) {
  for (const StudentMarks& marks : results.students) {
    for (std::size_t i = 0; i < marks.cells.size(); ++i) {
      const CellMark& mark = marks.cells[i];
      const bool untouched = mark.verdict == Verdict::not_started && mark.points() == 0;
      if (column.points[i] > 0 && !untouched) return true;
    }
  }
  return false;
}

}  // namespace

std::string grades_table(const ClassResults& results) {
  std::vector<Column> assignments = results.scheme.columns;
  std::erase_if(assignments, [](const Column& column) { return !column.is_assignment; });
  CsvFields header{"student", "total", "max"};
  for (const SchemeCell& cell : results.scheme.cells) header.push_back(cell.id);
  for (const Column& column : assignments) header.push_back(column.name);
  std::string table = csv_line(header);
  for (const StudentMarks& marks : results.students) {
    CsvFields row{marks.student.id, mark_text(marks.total()), mark_text(marks.max_points())};
    for (const CellMark& mark : marks.cells) row.push_back(mark_text(mark.points()));
    for (const Column& column : assignments) row.push_back(mark_text(marks.total(column)));
    table += csv_line(row);
  }
  return table;
}

std::optional<std::string> canvas_table(const ClassResults& results) {
  std::vector<Column> columns = results.scheme.columns;
  // Otherwise, marking one week's download would give the class zeros for every other week.
  const auto idle = [&](const Column& column) { return !anyone_handed_in(results, column); };
  if (!std::all_of(columns.begin(), columns.end(), idle)) std::erase_if(columns, idle);

  CsvFields header{"Student", "ID", "Section"}, possible{"Points Possible", "", ""};
  for (const Column& column : columns) {
    header.push_back(column.name);
    possible.push_back(report::points_text(max_points_of(column)));
  }
  std::string rows;
  for (const StudentMarks& marks : results.students) {
    if (marks.student.origin != Student::Origin::canvas) continue;
    CsvFields row{marks.student.name, marks.student.platform_id, ""};
    for (const Column& column : columns) row.push_back(mark_text(marks.total(column)));
    rows += csv_line(row);
  }
  if (rows.empty()) return std::nullopt;
  return csv_line(header) + csv_line(possible) + rows;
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
