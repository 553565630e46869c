// What the tables that an instructor edits share: named columns, students, and errors by line.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/submissions/naming.hpp"
#include "text/csv.hpp"

namespace workbook::classroom {

/// Without what spreadsheets put around a value: spaces of either kind, and the apostrophe that
/// marks text.
std::string bare_field(std::string_view field);

/// For comparing names and numbers. A spreadsheet takes 00123 for a number, and saves 123.
std::string loose_form(std::string_view name);

/// The ids of those whom `typed` fits by id, name or platform number. An exact id fits alone.
std::vector<std::string> students_fitting(const std::string& typed,
                                          const std::vector<Student>& students);
/// Throws Error unless `typed` fits just one.
std::string student_named(const std::string& typed, const std::vector<Student>& students);

/// "; did you mean ...?", or nothing.
std::string nearest_words(const std::string& typed, const std::vector<std::string>& names);

/// Gives a row's field by the name of its column; empty when there is no such column.
using FieldByName = std::function<std::string(std::string_view)>;

/// Calls `take` for each row of `file`, if it exists, and puts the file and line before any Error.
/// The header has each of `columns`, in any order.
void read_instructor_table(const std::filesystem::path& file,
                           const std::vector<std::string>& columns,
                           const std::function<void(const FieldByName&)>& take);

}  // namespace workbook::classroom
