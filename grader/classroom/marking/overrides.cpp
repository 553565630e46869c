#include "classroom/marking/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/points.hpp"
#include "storage/error.hpp"
#include "text/csv.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

/// Without what spreadsheets put around a value: spaces of either kind, and the apostrophe that
/// marks text.
std::string bare(std::string_view field) {
  const std::string spaced = replace_all(field, "\u00A0", " ");
  const std::string_view text = trim(spaced);
  return std::string(trim(text.substr(text.starts_with('\'') ? 1 : 0)));
}

std::vector<std::size_t> columns_named(const CsvFields& header, std::string_view name) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (lower_case(bare(header[i])) == name) columns.push_back(i);
  }
  return columns;
}

bool is_overrides_header(const CsvFields& row) {
  return columns_named(row, "student").size() == 1 && columns_named(row, "cell").size() == 1 &&
         columns_named(row, "points").size() == 1;
}

std::string suggestion(const std::string& typed, const std::vector<std::string>& names) {
  const std::optional<std::string> nearest = nearest_name(typed, names);
  return nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : "";
}

/// A spreadsheet takes 00123 for a number, and saves 123.
std::string loose_form(std::string_view name) {
  std::string loose = case_folded(bare(name));
  if (loose.find_first_not_of("0123456789") == std::string::npos) {
    loose.erase(0, loose.find_first_not_of('0'));
  }
  return loose;
}

std::string student_named(const std::string& typed, const std::vector<Student>& students) {
  const std::string loose = loose_form(typed);
  std::vector<std::string> all, matches;
  for (const Student& student : students) {
    if (student.id == typed) return student.id;
    all.push_back(student.id);
    const bool match = loose == loose_form(student.id) || loose == loose_form(student.name) ||
                       loose == loose_form(student.platform_id);
    if (match && !loose.empty()) matches.push_back(student.id);
  }
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) {
    throw Error(fmt::format("no student is named \"{}\"{}", typed, suggestion(typed, all)));
  }
  throw Error(fmt::format("\"{}\" could be {}", typed, join(matches, " or ")));
}

const SchemeCell& cell_named(const std::string& typed, const Scheme& scheme) {
  std::vector<std::string> all;
  std::vector<const SchemeCell*> matches;
  const std::string lower = lower_case(typed);
  for (const SchemeCell& cell : scheme.cells) {
    if (cell.id == lower) return cell;
    all.push_back(cell.id);
    if (cell.id.starts_with(lower + "-")) matches.push_back(&cell);
  }
  if (matches.size() == 1) return *matches.front();
  throw Error(fmt::format("\"{}\" is not a cell of this marking{}", typed, suggestion(typed, all)));
}

double points_in(const std::string& typed, const SchemeCell& cell) {
  const std::optional<double> points = csv_number(typed);
  if (!points || *points < 0 || *points > cell.max_points) {
    throw Error(fmt::format("points for {} are a number from 0 to {}, not \"{}\"", cell.id,
                            report::points_text(cell.max_points), typed));
  }
  return report::rounded_points(*points + 0.0);
}

void add_override(const CsvFields& header, const CsvFields& row,
                  const std::vector<Student>& students, const Scheme& scheme,
                  Overrides& overrides) {
  const auto field = [&](const char* name) {
    const std::vector<std::size_t> columns = columns_named(header, name);
    return columns.empty() ? "" : bare(row[columns.front()]);
  };
  // As when 7,5 is typed between commas: the 5 would pass for the reason.
  if (!trim(join({row.begin() + header.size(), row.end()}, "")).empty()) {
    throw Error("this row is longer than the header: put quotes around a field that has a comma");
  }
  const std::string student = student_named(field("student"), students);
  const SchemeCell& cell = cell_named(field("cell"), scheme);
  const Override given{true, points_in(field("points"), cell), field("reason")};
  if (overrides[student].try_emplace(cell.id, given).first->second.points != given.points) {
    throw Error(fmt::format("another row gives {} other points for {}", student, cell.id));
  }
}

}  // namespace

void read_overrides(const std::filesystem::path& file, const std::vector<Student>& students,
                    const Scheme& scheme, Overrides& overrides) {
  if (!exists(file)) return;
  const CsvTable table = read_csv(file, is_overrides_header, "student, cell, points and reason");
  for (const CsvRow& row : table.rows) {
    if (is_overrides_header(row.fields)) continue;  // A second header, from joining two files.
    try {
      add_override(table.header, row.fields, students, scheme, overrides);
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}:{}: {}", file.string(), row.line, terminal_safe_line(error.what())));
    }
  }
}

}  // namespace workbook::classroom
