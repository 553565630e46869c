#include <doctest/doctest.h>

#include <algorithm>

#include "runtime/server/host_run.hpp"
#include "sim/simulator.hpp"
#include "tests/programs/program_run.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

constexpr const char* kLibraryMistakes = "host/library_mistakes.cu";

TEST_CASE("each mistake in a call of cuBLAS or cuRAND is named, at its line") {
  const ReportedRun run = run_program({kLibraryMistakes});
  INFO(run.process.errors);
  const std::vector<nlohmann::json> errors = run.findings("error");
  const auto marks = marked_lines(kLibraryMistakes, "// <- ");
  CHECK(errors.size() == marks.size());
  for (const auto& mark : marks) {
    INFO(mark.second);
    const std::size_t colon = mark.second.find(": ");
    CHECK(std::any_of(errors.begin(), errors.end(), [&](const nlohmann::json& error) {
      return (error.value("line", 0) == mark.first || error.value("other_line", 0) == mark.first) &&
             error.at("kind") == mark.second.substr(0, colon) &&
             contains(error.dump(), mark.second.substr(colon + 2));
    }));
  }
}

TEST_CASE("a graded program's first call of cuBLAS ends it as unsupported") {
  const Compiled program =
      compile(find_toolkit(), {.sources = {programs_dir() / kLibraryMistakes}});
  REQUIRE(program.ok());
  const HostOutcome outcome =
      run_host_code(*sim::make_simulator(), program, {.program_input = ProgramInput{}});
  REQUIRE(outcome.findings.size() == 1);
  CHECK(outcome.findings[0].kind == FindingKind::unsupported);
  CHECK(outcome.findings[0].message == "cublasCreate (cuBLAS) is not supported in a cell");
}

}  // namespace
}  // namespace workbook::testing
