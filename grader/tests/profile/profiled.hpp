// Runs the grader, and reads its JSON report.
#pragma once

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "storage/files.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {

inline nlohmann::json report_of(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--json", "-"});
  const ProcessResult run = run_grader({arguments});
  REQUIRE_MESSAGE(run.output.starts_with('{'), run.errors);
  return nlohmann::json::parse(run.output);
}

inline std::filesystem::path profile_programs() {
  return source_dir() / "grader/tests/profile/programs";
}

/// Of each launch of a program in profile_programs().
inline std::vector<nlohmann::json> estimates_of(const std::string& program,
                                                const std::string& card = "h100") {
  const nlohmann::json report =
      report_of({"run", profile_programs() / program, "--profile", "--card", card});
  std::vector<nlohmann::json> estimates;
  for (const nlohmann::json& launch : report.at("launches"))
    estimates.push_back(launch.at("estimate"));
  return estimates;
}

}  // namespace workbook::testing
