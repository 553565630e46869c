#include "classroom/gradebook/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/marking/instructor_table.hpp"
#include "report/points.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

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

/// Otherwise, marking one week's download would give the class zeros for every other week.
std::vector<Column> columns_in_use(const ClassResults& results) {
  std::vector<Column> columns = results.scheme.columns;
  const auto idle = [&](const Column& column) { return !anyone_handed_in(results, column); };
  if (!std::all_of(columns.begin(), columns.end(), idle)) std::erase_if(columns, idle);
  return columns;
}

/// `rows` are the header, the points possible and the students. Grades start at field `first`.
CanvasTables without_empty_grades(const std::vector<CsvFields>& rows, std::size_t first) {
  CanvasTables tables{csv_line(rows[0]) + csv_line(rows[1])};
  std::map<std::size_t, std::string> by_field;
  const auto narrowed = [&](const CsvFields& row, std::size_t field) {
    CsvFields kept(row.begin(), row.begin() + first);
    kept.push_back(row[field]);
    return csv_line(kept);
  };
  for (auto row = rows.begin() + 2; row != rows.end(); ++row) {
    if (std::count(row->begin() + first, row->end(), "") == 0) {
      tables.front() += csv_line(*row);
      continue;
    }
    for (std::size_t field = first; field < row->size(); ++field) {
      if (!(*row)[field].empty()) by_field[field] += narrowed(*row, field);
    }
  }
  for (const auto& [field, lines] : by_field) {
    tables.push_back(narrowed(rows[0], field) + narrowed(rows[1], field) + lines);
  }
  return tables;
}

std::size_t field_named(const CsvFields& header, std::string_view name) {
  return std::find_if(header.begin(), header.end(),
                      [&](const std::string& field) { return bare_field(field) == name; }) -
         header.begin();
}

bool is_export_header(const CsvFields& row) {
  return field_named(row, "ID") < field_named(row, "Section") &&
         field_named(row, "Section") < row.size();
}

/// The title and the number in "Lab 1 (12345)". Nothing for a column that is no assignment's.
std::optional<std::pair<std::string, std::string>> title_and_number(const std::string& field) {
  const std::string header = bare_field(field);
  const std::size_t open = header.rfind('(');
  if (open == std::string::npos || !header.ends_with(')') ||
      header.find_first_not_of("0123456789", open + 1) != header.size() - 1) {
    return std::nullopt;
  }
  return {{std::string(trim(header.substr(0, open))),
           header.substr(open + 1, header.size() - open - 2)}};
}

/// Canvas writes numbers in the user's locale: all but the last point or comma part thousands.
std::optional<double> localised_number(const std::string& field) {
  std::string text = replace_all(bare_field(field), " ", "");
  for (std::size_t at = 0; (at = text.find_first_of(".,")) != text.find_last_of(".,");) {
    text.erase(at, 1);
  }
  return csv_number(text);
}

/// Student View's. Its name is translated, but its login is always a hash.
bool is_test_student(const CsvFields& fields) {
  return std::any_of(fields.begin(), fields.end(), [](const std::string& field) {
    return field == "Student, Test" || field == "Test Student" ||
           (field.size() == 40 && field.find_first_not_of("0123456789abcdef") == std::string::npos);
  });
}

}  // namespace

CanvasTables canvas_tables(const ClassResults& results) {
  const std::vector<Column> columns = columns_in_use(results);
  std::vector<CsvFields> rows{{"Student", "ID", "Section"}, {"Points Possible", "", ""}};
  const std::size_t first = rows[0].size();
  for (const Column& column : columns) {
    rows[0].push_back(column.name);
    rows[1].push_back(report::points_text(max_points_of(column)));
  }
  for (const StudentMarks& marks : results.students) {
    if (marks.student.origin != Student::Origin::canvas) continue;
    rows.push_back({marks.student.name, marks.student.platform_id, ""});
    for (const Column& column : columns) {
      rows.back().push_back(marks.is_excused(column) ? "EX" : mark_text(marks.total(column)));
    }
  }
  return rows.size() == 2 ? CanvasTables{} : without_empty_grades(rows, first);
}

CanvasExport::CanvasExport(const std::filesystem::path& file, const std::string& chosen,
                           const std::vector<Student>& students, const Scheme& scheme)
    : table_(read_csv(file, is_export_header, "Student, ID and Section, as Canvas exports it")),
      id_field_(field_named(table_.header, "ID")),
      student_fields_(field_named(table_.header, "Section") + 1) {
  read_students();
  if (points_possible_.empty()) {
    throw Error(fmt::format("{} has no row Points Possible: use the gradebook as Canvas exports it",
                            file.string()));
  }
  find_columns(file, chosen, scheme);
  if (std::none_of(students.begin(), students.end(),
                   [&](const Student& student) { return row_of(student) != nullptr; })) {
    throw Error(fmt::format(
        "{} has none of these students: export the gradebook of the course that they are in",
        file.string()));
  }
}

void CanvasExport::read_students() {
  std::vector<CsvRow> rows;
  for (CsvRow& row : table_.rows) {
    const CsvFields& fields = row.fields;
    const std::string number = bare_field(fields[id_field_]);
    if (number.empty() && bare_field(fields[0]) == "Points Possible") points_possible_ = fields;
    if (number.empty()) continue;  // As is the row that says Manual Posting.
    const std::string sorted = join({fields.begin(), fields.begin() + id_field_}, ", ");
    CsvFields aliases(fields.begin() + id_field_, fields.begin() + student_fields_ - 1);
    const CsvFields halves = split(sorted, ',');
    aliases.insert(aliases.end(), {sorted, join({halves.rbegin(), halves.rend()}, " ")});
    // The id that the student's files would give, so that late work joins the same history.
    const std::string name = id_from_table(without_punctuation(sorted));
    roster_.enrol({id_from_table(name + "_" + number), name, Student::Origin::canvas, number},
                  aliases);
    rows.push_back(std::move(row));
  }
  table_.rows = std::move(rows);
}

void CanvasExport::find_columns(const std::filesystem::path& file, const std::string& chosen,
                                const Scheme& scheme) {
  if (!chosen.empty() && scheme.columns.size() > 1) {
    throw Error("--canvas-column is for one assignment: name it with --assignment");
  }
  std::vector<std::string> offered;
  for (std::size_t field = student_fields_; field < table_.header.size(); ++field) {
    const auto named = title_and_number(table_.header[field]);
    if (!named) continue;
    offered.push_back(table_.header[field]);
    for (const Column& column : scheme.columns) {
      const std::string wanted = without_punctuation(chosen.empty() ? column.name : chosen);
      if (wanted != without_punctuation(named->first) && chosen != named->second &&
          wanted != without_punctuation(offered.back())) {
        continue;
      }
      const std::optional<double> possible = localised_number(points_possible_[field]);
      if (!possible || *possible < 0) {
        throw Error(
            fmt::format("{} has no Points Possible for \"{}\"", file.string(), offered.back()));
      }
      const auto [target, is_new] = targets_.try_emplace(column.name, Target{field, *possible});
      if (is_new) continue;
      throw Error(
          fmt::format("{} has both \"{}\" and \"{}\": give --canvas-column the number of one",
                      file.string(), table_.header[target->second.field], offered.back()));
    }
  }
  if (!targets_.empty()) return;
  throw Error(fmt::format("{} has no column for \"{}\": give --canvas-column one of: {}",
                          file.string(), chosen.empty() ? scheme.columns.front().name : chosen,
                          join(offered, "; ")));
}

const CsvRow* CanvasExport::row_of(const Student& student) const {
  if (student.origin == Student::Origin::anonymous_canvas) return nullptr;
  const std::optional<std::size_t> place = roster_.find(student);
  return place ? &table_.rows[*place] : nullptr;
}

std::vector<Student> CanvasExport::absent(const std::vector<Student>& present) const {
  std::vector<Student> students;
  for (const std::size_t place : roster_.absent(present)) {
    const CsvFields& fields = table_.rows[place].fields;
    const bool was_set = std::any_of(targets_.begin(), targets_.end(), [&](const auto& target) {
      return bare_field(fields[target.second.field]) != "N/A";
    });
    if (was_set && !is_test_student({fields.begin(), fields.begin() + student_fields_ - 1})) {
      students.push_back(roster_.students()[place]);
    }
  }
  return students;
}

void CanvasExport::add_excuses(const std::vector<Student>& students,
                               ClassCircumstances& circumstances) const {
  for (const Student& student : students) {
    const CsvRow* row = row_of(student);
    for (const auto& [column, target] : targets_) {
      if (row == nullptr || lower_case(bare_field(row->fields[target.field])) != "ex") continue;
      circumstances[student.id][column].given.push_back(
          {Adjustment::Kind::excused, "excused", "Excused in Canvas."});
    }
  }
}

std::string CanvasExport::grade_of(const StudentMarks& marks, const Column& column,
                                   const CsvRow& row) const {
  const Target& target = targets_.at(column.name);
  const std::string there = bare_field(row.fields[target.field]);
  if (there == "N/A") return "";
  if (marks.is_excused(column)) return "EX";
  const std::optional<double> total = marks.total(column);
  if (!total || (marks.is_absent() && total == 0 && !there.empty())) return "";
  // An assignment of no points is for extra credit, and takes ours as they are.
  const double most = max_points_of(column), possible = target.points_possible;
  return mark_text(most > 0 && possible > 0 ? *total / most * possible : *total);
}

CanvasTables CanvasExport::filled_in(const ClassResults& results) const {
  std::vector<Column> columns = columns_in_use(results);
  std::erase_if(columns, [&](const Column& column) { return !targets_.contains(column.name); });
  if (columns.empty()) return {};
  const auto who = [&](const CsvFields& fields) {
    CsvFields kept(student_fields_);
    std::transform(fields.begin(), fields.begin() + student_fields_, kept.begin(), bare_field);
    return kept;
  };
  std::vector<CsvFields> rows{who(table_.header), who(points_possible_)};
  for (const Column& column : columns) {
    const Target& target = targets_.at(column.name);
    rows[0].push_back(bare_field(table_.header[target.field]));
    rows[1].push_back(mark_text(target.points_possible));
  }
  for (const StudentMarks& marks : results.students) {
    const CsvRow* row = row_of(marks.student);
    if (row == nullptr) continue;
    rows.push_back(who(row->fields));
    for (const Column& column : columns) rows.back().push_back(grade_of(marks, column, *row));
  }
  return without_empty_grades(rows, student_fields_);
}

std::vector<AttentionItem> CanvasExport::mismatches(const ClassResults& results) const {
  std::vector<AttentionItem> attention;
  const auto flag = [&](const std::string& student, const std::string& detail) {
    attention.push_back({AttentionItem::Kind::gradebook, student, "", detail});
  };
  const std::vector<Column> columns = columns_in_use(results);
  for (const Column& column : columns) {
    if (targets_.contains(column.name)) continue;
    flag("", fmt::format("Canvas's export has no column for {}.", column.name));
  }
  for (const StudentMarks& marks : results.students) {
    const CsvRow* row = row_of(marks.student);
    if (row == nullptr) flag(marks.student.id, "Canvas's export has no row for this student.");
    for (const Column& column : columns) {
      if (row == nullptr || !targets_.contains(column.name)) continue;
      const std::string there = bare_field(row->fields[targets_.at(column.name).field]);
      const std::string ours = grade_of(marks, column, *row);
      if (there.empty() || there == ours) continue;
      if (!ours.empty() && localised_number(there) == csv_number(ours) && ours != "EX") continue;
      flag(marks.student.id,
           fmt::format("Canvas has {} for {}, which {}.", there, column.name,
                       ours.empty() ? "stays" : "the import replaces with " + ours));
    }
  }
  return attention;
}

}  // namespace workbook::classroom
