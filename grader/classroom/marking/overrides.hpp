// The instructor's overrides.csv: marks that replace the grader's, each with its reason.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/marking/marks.hpp"

namespace workbook::classroom {

constexpr const char* kOverridesHeader = "student,cell,points,reason\n";

/// By student id, then by cell id.
using Overrides = std::map<std::string, std::map<std::string, Override>>;

/// Adds the rows of `file`, if it exists. A row that names nobody or no cell, gives impossible
/// points or contradicts another is an Error with its line, since ignoring it would lose an appeal.
void read_overrides(const std::filesystem::path& file, const std::vector<Student>& students,
                    const Scheme& scheme, Overrides& overrides);

}  // namespace workbook::classroom
