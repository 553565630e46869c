// Lets an untouched exercise follow its stub. The stubs seen so far are kept in .workbook/.
#pragma once

#include <filesystem>
#include <vector>

#include "course/course.hpp"

namespace workbook {

/// Renews each exercise that holds nothing but what its stub once held, and returns the files that
/// it wrote. It leaves those that it cannot read or write.
std::vector<std::filesystem::path> follow_stubs(const Course& course);

}  // namespace workbook
