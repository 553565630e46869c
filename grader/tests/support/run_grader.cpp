#include "tests/support/run_grader.hpp"

#include "tests/support/paths.hpp"

namespace workbook::testing {

ProcessRequest grader_request(const GraderRun& run) {
  ProcessRequest request;
  request.arguments = {grader_program().string()};
  request.arguments.insert(request.arguments.end(), run.arguments.begin(), run.arguments.end());
  request.directory = run.directory.empty() ? source_dir() : run.directory;
  request.input = run.input;
  request.environment = run.environment;
  for (const char* name : {"WORKBOOK_COURSE", "WORKBOOK_INVOKED_AS", "NO_COLOR", "CLICOLOR_FORCE",
                           "COLUMNS", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"}) {
    request.environment.try_emplace(name, "");
  }
  request.time_limit = std::chrono::minutes(10);
  request.output_limit = 64 << 20;
  return request;
}

ProcessResult run_grader(const GraderRun& run) { return run_process(grader_request(run)); }

}  // namespace workbook::testing
