// What the searches for nvcc and for the host compiler share.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

/// For asking a compiler about itself.
constexpr std::chrono::seconds kQuestionTimeLimit{60};

/// One of ccache's stand-ins, which a sandbox cannot run.
bool is_ccache(const std::filesystem::path& program);

/// Each program of that name on PATH, but for ccache's.
std::vector<std::filesystem::path> programs_on_path(const std::string& name);

inline std::filesystem::path installation_of(const std::filesystem::path& program) {
  return program.parent_path().parent_path();
}

/// The folders of an installation that a compiler reads. The installation itself may be /usr or
/// /opt, which could hold a course.
std::vector<std::filesystem::path> parts_of(const std::filesystem::path& installation);

/// What follows `lead` on the first line that begins with it; empty if none does.
std::string rest_of_line(std::string_view output, std::string_view lead);

/// Changes when the program is replaced, and costs no run of it.
std::string program_identity(const std::filesystem::path& program);

}  // namespace workbook
