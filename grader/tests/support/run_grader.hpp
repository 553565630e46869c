// Runs the built grader as a user would.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "process/process.hpp"

namespace workbook::testing {

struct GraderRun {
  std::vector<std::string> arguments;
  std::filesystem::path directory;  ///< The checkout, when empty.
  std::string input;
  std::map<std::string, std::string> environment;
};

/// The request that run_grader makes: the caller's course, colour and CI settings are blanked.
ProcessRequest grader_request(const GraderRun& run);

/// As in `run_grader({.arguments = {"check", "a"}, .directory = course})`.
ProcessResult run_grader(const GraderRun& run);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace workbook::testing
