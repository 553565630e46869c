// The JSON report: written for tools, and read back for marking and replay.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "grading/result.hpp"

namespace workbook::report {

constexpr int kJsonFormat = 1;

/// Holds all of the report but its output maps, of which it keeps the pictures. For students, pass
/// it through `conceal_hidden`.
std::string to_json(const Report& report);

/// Throws Error, naming `origin`, unless it is a report of a format that this grader knows.
Report report_from_json(std::string_view text, const std::string& origin);

/// For documents that hold a report or its parts. Fields that a reader does not know are ignored.
nlohmann::ordered_json json_of(const Report& report);
nlohmann::ordered_json json_of(const CellResult& cell);
nlohmann::ordered_json json_of(const Finding& finding);
nlohmann::ordered_json json_of(const LaunchRecord& launch);
nlohmann::ordered_json json_of(const Part& part);
/// Those of the outputs that have any; none for a hidden case.
nlohmann::ordered_json json_of_pictures(const CaseResult& result);
/// Throws nlohmann::json::exception or Error.
CellResult cell_from_json(const nlohmann::ordered_json& json);

/// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string dump(const nlohmann::ordered_json& json);

/// 4, not 4.0, so that readers with types take it as either.
nlohmann::ordered_json json_number(double value);

/// An ordered object that grows copies all that it holds. This moves it instead, once.
void make_room(nlohmann::ordered_json& object, std::size_t more_keys);

}  // namespace workbook::report
