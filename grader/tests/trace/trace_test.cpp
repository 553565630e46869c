// `grader trace`, against values that were worked out from the source.
#include <doctest/doctest.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/student/tiny_course.hpp"

namespace workbook::testing {
namespace {

using nlohmann::json;

std::filesystem::path trace_data() { return source_dir() / "grader/tests/trace/data"; }

ProcessResult trace_styles(const std::string& words) {
  return run_grader({split_words("trace styles.cu -D SIZE=2 " + words), trace_data()});
}

json steps_of(const ProcessResult& run) {
  REQUIRE_MESSAGE(run.exit_status == 0, run.errors);
  return json::parse(run.output).at("steps");
}

/// The objects in a line's comment, one for each visit. Nothing for a line without any.
std::optional<std::vector<json>> expected_visits(const std::string& line) {
  if (line.ends_with("// never")) return std::vector<json>{};
  const std::size_t start = line.find("// {");
  if (start == std::string::npos) return std::nullopt;
  std::vector<json> visits;
  for (std::istringstream text(line.substr(start + 3)); !(text >> std::ws).eof();)
    text >> visits.emplace_back();
  return visits;
}

/// Compares the kernels' traces with the comments in `files`. Gives the number of values compared.
int check_comments(const std::string& command, const std::vector<std::string>& kernels,
                   const std::vector<std::string>& files) {
  std::map<std::pair<std::string, int>, std::vector<json>> seen;
  for (const std::string& kernel : kernels) {
    for (const json& step : steps_of(
             run_grader({split_words(command + " --json - --kernel " + kernel), trace_data()})))
      seen[{step.at("file"), step.at("line")}].push_back(step.at("values"));
  }
  int checked = 0;
  for (const std::string& file : files) {
    int number = 0;
    for (const std::string& line : split_lines(read_file(trace_data() / file))) {
      const std::vector<json>& visits = seen[{file, ++number}];
      const auto expected = expected_visits(line);
      if (!expected) continue;
      INFO(line, "\n", json(visits).dump());
      CHECK(visits.size() == expected->size());
      for (std::size_t i = 0; i < std::min(visits.size(), expected->size()); ++i) {
        for (const auto& variable : (*expected)[i].items()) {
          CHECK(visits[i].value(variable.key(), json()) == variable.value());
          ++checked;
        }
      }
    }
  }
  return checked;
}

TEST_CASE("a trace has each line's variables, of every type and on every path") {
  CHECK(check_comments("trace styles.cu -D SIZE=2 --block-idx 1,1 --thread-idx 2x1",
                       {"types", "paths"}, {"styles.cu", "helpers.cuh"}) > 70);
}

TEST_CASE("what nvcc's DWARF loses or garbles is right, or left out") {
  CHECK(check_comments("trace misleading.cu", {"rounds", "branches", "names", "constants"},
                       {"misleading.cu"}) > 30);
}

TEST_CASE("a listing has the changes and the lanes, and leaves the program's output aside") {
  const ProcessResult run = trace_styles("--launch 2 --thread-idx 1 --lanes late");
  CHECK(run.exit_status == 0);
  CHECK(run.errors == "from the host: 2\n");
  CHECK_HOLDS(run.output, "paths<<<dim3(2, 2), dim3(4, 2)>>>, block (0, 0), thread (1, 0)\n");
  CHECK_HOLDS(run.output, "sum = 12\n");
  CHECK_HOLDS(run.output, "lane  0:  . [1] 1  1  1  1  1  1\n");
  CHECK_HOLDS(run.output, "This is launch 2 of 3.");
}

TEST_CASE("the launch is the first that has the thread, and an endless loop is cut short") {
  const ProcessResult run = trace_styles("--block-idx 2 --json - -- 5");
  CHECK(json::parse(run.output).at("kernel") == "spin");
  CHECK(json::parse(run.output).at("ending") == "returned");

  const ProcessResult endless = trace_styles("--kernel spin --steps 50 --json - -- 0");
  CHECK(steps_of(endless).size() == 50);
  CHECK(json::parse(endless.output).at("ending") == "step-limit");
  CHECK_HOLDS(endless.errors, "only its first 50 steps");
}

TEST_CASE("what does not exist is an error that says what does") {
  for (const auto& [words, message] : std::map<std::string, std::string>{
           {"--thread-idx 4", "there is no block 0, thread 4 in any launch"},
           {"--launch 3 --thread-idx 1", "3: spin<<<3, 1>>>"},
           {"--launch 4", "in a launch 4"},
           {"--kernel nope", "no kernel called nope"},
           {"--lanes tinny", "tiny"},
           {"--thread-idx -1", "takes a position"},
           {"--block-idx 99999999999", "no launch has"},
           {"--case ragged", "is for tracing a cell"}}) {
    const ProcessResult run = trace_styles(words);
    CHECK(run.exit_status == 2);
    CHECK(run.output.empty());
    CHECK_HOLDS(run.errors, message);
  }
}

TEST_CASE("a cell's trace starts at the thread of its finding") {
  const TinyCourse course;
  course.spoil("if (i < n) out[i] = 2 * in[i];", "out[i] = 2 * in[i];");
  const ProcessResult run = course.run("trace a --json -");
  CHECK(steps_of(run).back().at("values").at("i") == 10);
  CHECK(json::parse(run.output).at("thread").at("block_idx") == json{2, 0, 0});
  CHECK_HOLDS(run.errors, "out-of-bounds");
  CHECK(steps_of(course.run("trace a --solutions --block-idx 1 --thread-idx 3 --json -"))
            .back()
            .at("values")
            .at("i") == 7);

  course.spoil("2 * in[i];", "2 * in[i]");
  const ProcessResult broken = course.run("trace a");
  CHECK(broken.exit_status == 1);
  CHECK_HOLDS(broken.errors, "error");
}

}  // namespace
}  // namespace workbook::testing
