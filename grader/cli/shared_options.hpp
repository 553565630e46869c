// The options that several commands take, each with its reader.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "backends/backends.hpp"
#include "cli/command.hpp"
#include "course/course.hpp"
#include "device/card.hpp"
#include "grading/grade.hpp"

namespace workbook::cli {

Option course_option();
Option assignment_option();  ///< Read with `arguments.text("--assignment")`.
Option case_option();        ///< Read with `arguments.text("--case")`.
Option device_option();
Option seed_option();
Option json_option();
Option html_option();
Option junit_option();
Option card_option();
Option assembly_option();

/// From --course, else $WORKBOOK_COURSE, else the current folder upward, else beside the program.
/// Throws Error when there is none.
Course open_course(const Arguments& arguments);

/// The simulator unless --device says otherwise.
Devices chosen_devices(const Arguments& arguments);
Backends chosen_backends(const Arguments& arguments);

/// From --card, else the usual one. Throws Error for a bad file.
Card chosen_card(const Arguments& arguments);
/// --profile, or --assembly, which implies it.
bool wants_profile(const Arguments& arguments);

/// 1 unless --seed says otherwise.
std::uint64_t chosen_seed(const Arguments& arguments);

/// Whether --json, --html or --junit is `-`: standard output must then hold nothing else.
/// Throws Error when two of them are.
bool report_takes_standard_output(const Arguments& arguments);

/// Writes `content` to the FILE of `option`, such as "--json", which must have been given.
void write_report(const Arguments& arguments, const std::string& option, std::string_view content);

}  // namespace workbook::cli
