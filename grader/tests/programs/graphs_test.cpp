#include <doctest/doctest.h>

#include <map>

#include "runtime/server/host_run.hpp"
#include "sim/simulator.hpp"
#include "tests/programs/program_run.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

constexpr const char* kGraphScenarios = "host/graphs.cu";

ReportedRun run_graph_scenario(const std::string& name) {
  return run_program({kGraphScenarios, "--", name});
}

TEST_CASE("each mistake with a graph draws one error, at its lines") {
  std::map<std::string, int> other_lines;
  for (const auto& [line, name] : marked_lines(kGraphScenarios, "// <~ ")) other_lines[name] = line;
  for (const auto& [line, mark] : marked_lines(kGraphScenarios, "// <- ")) {
    const std::vector<std::string> words = split_words(mark);
    const ReportedRun run = run_graph_scenario(words.at(0));
    INFO(words[0], "\n", run.process.errors);
    const std::vector<nlohmann::json> errors = run.findings("error");
    REQUIRE(errors.size() == 1);
    const auto has_line = [&](int wanted) {
      return errors[0].value("line", 0) == wanted || errors[0].value("other_line", 0) == wanted;
    };
    CHECK(errors[0].at("kind") == words.at(1));
    CHECK(contains(errors[0].dump(), split(mark, '"').at(1)));
    CHECK(has_line(line));
    if (other_lines.contains(words[0])) CHECK(has_line(other_lines[words[0]]));
  }
}

TEST_CASE("right graphs draw no finding") {
  const std::map<std::string, std::string> outputs = {{"many_launches", "6000\n"},
                                                      {"wider_than_the_lanes", "500\n"},
                                                      {"dot_file", "[label=\"memset\\nline"},
                                                      {"arguments_beside_an_array", "same\n"},
                                                      {"reset", "0\n"}};
  for (const auto& entry : outputs) {
    const std::string &name = entry.first, &output = entry.second;
    const ReportedRun run = run_graph_scenario(name);
    INFO(name, "\n", run.process.output, run.process.errors);
    CHECK(run.report.at("findings").empty());
    CHECK(contains(run.process.output, output));
  }
}

TEST_CASE("a graph's launches count for a cell's rules and measures") {
  const Compiled program = compile(find_toolkit(), {.sources = {programs_dir() / kGraphScenarios}});
  REQUIRE(program.ok());
  const HostOutcome outcome =
      run_host_code(*sim::make_simulator(), program,
                    {.program_arguments = {"many_launches"}, .measures_streams = true});
  // Two launches come before the 2000 of two branches each.
  CHECK(outcome.launches.size() == 4002);
  CHECK(outcome.streams.concurrent_launches == 4000);
}

}  // namespace
}  // namespace workbook::testing
