// The report on GitHub Actions: annotations on the student's lines, and a step summary.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "grading/result.hpp"

namespace workbook::report {

bool on_github_actions();

/// With nothing left that the runner would take for a command, which it does with `::` at the
/// start of a line and with `##[` anywhere. Pass all that may hold a student's words through it.
std::string defuse_log_commands(std::string_view text);

/// Log commands. A step shows only ten errors, so each cell's first comes before any second.
std::string github_annotations(const Report& report);

/// Markdown, within the size that a step may write. Sources are read from `source_root`.
std::string markdown_summary(const Report& report, const std::filesystem::path& source_root = {});

/// On GitHub Actions, prints the annotations to standard error and appends the step summary.
void tell_github(const Report& report, const std::filesystem::path& source_root = {});

}  // namespace workbook::report
