#include "classroom/marking/instructor_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "storage/error.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

std::vector<std::size_t> columns_named(const CsvFields& header, std::string_view name) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (lower_case(bare_field(header[i])) == name) columns.push_back(i);
  }
  return columns;
}

}  // namespace

std::string bare_field(std::string_view field) {
  const std::string spaced = replace_all(field, "\u00A0", " ");
  const std::string_view text = trim(spaced);
  return std::string(trim(text.substr(text.starts_with('\'') ? 1 : 0)));
}

std::string loose_form(std::string_view name) {
  std::string loose = case_folded(bare_field(name));
  if (loose.find_first_not_of("0123456789") == std::string::npos) {
    loose.erase(0, loose.find_first_not_of('0'));
  }
  return loose;
}

std::vector<std::string> students_fitting(const std::string& typed,
                                          const std::vector<Student>& students) {
  if (std::any_of(students.begin(), students.end(), [&](auto& one) { return one.id == typed; })) {
    return {typed};
  }
  const std::string loose = loose_form(typed);
  std::vector<std::string> matches;
  for (const Student& student : students) {
    const bool match = loose == loose_form(student.id) || loose == loose_form(student.name) ||
                       loose == loose_form(student.platform_id);
    if (match && !loose.empty()) matches.push_back(student.id);
  }
  return matches;
}

std::string student_named(const std::string& typed, const std::vector<Student>& students) {
  const std::vector<std::string> matches = students_fitting(typed, students);
  if (matches.size() == 1) return matches.front();
  if (!matches.empty()) {
    throw Error(fmt::format("\"{}\" could be {}", typed, join(matches, " or ")));
  }
  std::vector<std::string> all;
  all.reserve(students.size());
  for (const Student& student : students) all.push_back(student.id);
  throw Error(fmt::format("no student is named \"{}\"{}", typed, nearest_words(typed, all)));
}

std::string nearest_words(const std::string& typed, const std::vector<std::string>& names) {
  const std::optional<std::string> nearest = nearest_name(typed, names);
  return nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : "";
}

void read_instructor_table(const std::filesystem::path& file,
                           const std::vector<std::string>& columns,
                           const std::function<void(const FieldByName&)>& take) {
  if (!exists(file)) return;
  const auto is_header = [&](const CsvFields& row) {
    return std::all_of(columns.begin(), columns.end(), [&](const std::string& name) {
      return columns_named(row, name).size() == 1;
    });
  };
  const CsvTable table = read_csv(file, is_header, join(columns, ", ") + " and reason");
  for (const CsvRow& row : table.rows) {
    if (is_header(row.fields)) continue;  // A second header, from joining two files.
    try {
      // As when 7,5 is typed between commas: the 5 would pass for the reason.
      if (!trim(join({row.fields.begin() + table.header.size(), row.fields.end()}, "")).empty()) {
        throw Error(
            "this row is longer than the header: put quotes around a field that has a comma");
      }
      take([&](std::string_view name) {
        const std::vector<std::size_t> found = columns_named(table.header, name);
        return found.empty() ? "" : bare_field(row.fields[found.front()]);
      });
    } catch (const Error& error) {
      throw Error(
          fmt::format("{}:{}: {}", file.string(), row.line, terminal_safe_line(error.what())));
    }
  }
}

}  // namespace workbook::classroom
