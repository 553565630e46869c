#include "classroom/gradebook/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "classroom/marking/instructor_table.hpp"
#include "storage/error.hpp"
#include "text/csv.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

/// The columns that name a student, best first, without their punctuation.
constexpr const char* kRosterColumns[] = {"student",  "username",  "login", "sisloginid",
                                          "id",       "studentid", "name",  "fullname",
                                          "idnumber", "sisuserid", "email", "emailaddress"};

std::vector<std::size_t> naming_columns(const CsvFields& header) {
  std::vector<std::size_t> columns;
  for (const char* name : kRosterColumns) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (without_punctuation(header[i]) == name) columns.push_back(i);
    }
  }
  return columns;
}

std::vector<CsvFields> names_in_roster(const std::filesystem::path& file) {
  bool has_header = false;
  // Under each separator in turn, only to learn whether any row is a header.
  const auto is_header = [&](const CsvFields& row) {
    const bool is_one = !naming_columns(row).empty();
    has_header = has_header || is_one;
    return is_one;
  };
  std::vector<CsvFields> people;
  try {
    const CsvTable table = read_csv(file, is_header, "");
    for (const CsvRow& row : table.rows) {
      CsvFields& names = people.emplace_back();
      for (const std::size_t i : naming_columns(table.header)) names.push_back(row.fields[i]);
    }
  } catch (const Error&) {
    if (has_header) throw;
    const CsvTable list = read_csv(
        file, [](const CsvFields& /*row*/) { return true; }, "");
    if (list.header.size() > 2) {
      throw Error(fmt::format("{} has no header row with a column `student`", file.string()));
    }
    people.push_back({join(list.header, ",")});
    for (const CsvRow& row : list.rows) people.push_back({join(row.fields, ",")});
  }
  return people;
}

}  // namespace

std::string without_punctuation(std::string_view name) {
  std::string kept = case_folded(name);
  std::erase_if(kept, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
  return kept;
}

std::string id_from_table(std::string_view text) {
  std::string id = replace_all(safe_student_id(bare_field(text)), "/", "_");
  if (id.starts_with('.')) id[0] = '_';
  return id;
}

void Roster::enrol(const Student& student, const std::vector<std::string>& aliases) {
  std::set<std::string> forms{loose_form(student.id)};
  for (const std::string& alias : aliases) {
    forms.insert({loose_form(alias), loose_form(alias.substr(0, alias.find('@'))),
                  without_punctuation(alias)});
  }
  forms.erase("");
  for (const std::string& form : forms) by_alias_.emplace(form, students_.size());
  students_.push_back(student);
}

std::optional<std::size_t> Roster::find(const Student& student) const {
  const bool same_platform = !students_.empty() && student.origin != Student::Origin::folder &&
                             student.origin == students_.front().origin;
  if (same_platform) {  // Its number settles it: a namesake is someone else.
    for (std::size_t i = 0; i < students_.size(); ++i) {
      if (students_[i].platform_id == student.platform_id) return i;
    }
    return std::nullopt;
  }
  for (const std::string& form :
       {loose_form(student.id), loose_form(student.name), without_punctuation(student.name),
        loose_form(student.platform_id)}) {
    if (by_alias_.count(form) == 1) return by_alias_.find(form)->second;
  }
  return std::nullopt;
}

std::vector<std::size_t> Roster::absent(const std::vector<Student>& present) const {
  std::set<std::optional<std::size_t>> found;
  for (const Student& student : present) found.insert(find(student));
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < students_.size(); ++i) {
    if (!found.contains(i)) places.push_back(i);
  }
  return places;
}

Roster read_roster(const std::filesystem::path& file) {
  Roster roster;
  std::set<CsvFields> seen;
  for (CsvFields& names : names_in_roster(file)) {
    for (std::string& name : names) name = bare_field(name);
    std::erase(names, "");
    if (names.empty() || names.front() == "Points Possible" || !seen.insert(names).second) continue;
    const std::string id = id_from_table(names.front());
    roster.enrol({.id = id, .name = id}, names);
  }
  if (roster.students().empty()) throw Error(fmt::format("{} names no student", file.string()));
  return roster;
}

}  // namespace workbook::classroom
