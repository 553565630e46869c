// The variables and the origins that findings get.
#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "device/finding_json.hpp"
#include "tests/student/tiny_course.hpp"

namespace workbook::testing {
namespace {

nlohmann::json finding_of_fault(const std::string& words) {
  const ProcessResult run = run_grader({split_words("run faults.cu --json - -- " + words),
                                        source_dir() / "grader/tests/trace/data"});
  REQUIRE_MESSAGE(run.exit_status == 1, run.errors);
  CHECK(std::ranges::count(split_lines(run.errors), "once") == 1);
  return nlohmann::json::parse(run.output).at("findings").at(0);
}

TEST_CASE("a finding has its thread's variables, in the round of the loop that went wrong") {
  const nlohmann::json finding = finding_of_fault("overshoot");
  CHECK(finding.at("element").at("index") == 64);
  const nlohmann::json& values = finding.at("values");
  const int i = values.at("i");
  CHECK(i == 32 + finding.at("thread").at("thread_idx").at(0).get<int>());
  CHECK(values == nlohmann::json{{"x", "x + 0"},
                                 {"y", "y + 0"},
                                 {"n", 64},
                                 {"i", i},
                                 {"old", 0},
                                 {"k", 64 - i},
                                 {"sum", 64 - i}});

  CHECK(finding_of_fault("insist").at("values") ==
        nlohmann::json{{"limit", 20}, {"k", 5}, {"square", 25}});
  CHECK(finding_of_fault("unset").at("values").at("k") == 0);
  const nlohmann::json race = finding_of_fault("neighbour");
  CHECK(race.at("values").at("mine") == 3 * race.at("thread").at("thread_idx").at(0).get<int>());
}

TEST_CASE("a finding does not show the value from before a loop that has changed it") {
  const nlohmann::json values = finding_of_fault("stale").at("values");
  CHECK(values.at("i") == 1);
  CHECK(!values.value("ok", false));
}

TEST_CASE("without the memory from before a large launch, what it overwrote is left out") {
  const nlohmann::json values = finding_of_fault("overshoot 2000000").at("values");
  CHECK(values.at("i").get<int>() + values.at("k").get<int>() == 2'000'000);
  CHECK(!values.contains("old"));

  CHECK(finding_of_fault("chase").at("values").at("rounds") == 0);
  CHECK(!finding_of_fault("chase 2000000").contains("values"));
}

TEST_CASE("a finding that the -G build does not repeat has no values") {
  const nlohmann::json finding = finding_of_fault("differ");
  CHECK(finding.at("kind") == "out-of-bounds");
  CHECK(!finding.contains("values"));
}

TEST_CASE("an index that overflowed says where") {
  const nlohmann::json origin = finding_of_fault("wide").at("origins").at(0);
  CHECK(origin.at("line") == 26);
  CHECK(origin.at("message") == "70000 * 40000 overflows a signed integer of 32 bits");
}

nlohmann::ordered_json reported_finding(const ProcessResult& run) {
  const auto cell = nlohmann::ordered_json::parse(run.output).at("cells").at(0);
  return cell.at("cases").at(cell.at("reported_case").get<int>()).at("findings").at(0);
}

constexpr const char* kSpoiltByAnotherThread = R"(
__device__ float blown(float x) {
  return expf(x);
}
__global__ void twice(const float* in, float* out, int n) {
  __shared__ float passed[4];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float harmless = 1 / (float)(i - i), peak = fmaxf(-INFINITY, 0);
  unsigned hash = (i + 7u) * 2654435761u;
  passed[threadIdx.x] = blown(threadIdx.x == 3 ? 100 : 0);
  __syncthreads();
  float big = passed[3];
  float lost = big - big;
  if (i < n) out[i] = 2 * in[i] + lost + peak + fminf(harmless, 0) + (hash & 0);
})";

TEST_CASE("a wrong output names the origins that went into it, and no others") {
  const TinyCourse course;
  course.write("a-double", kSpoiltByAnotherThread);
  const ProcessResult run = course.run("check a --json -");
  const nlohmann::ordered_json finding = reported_finding(run);
  CHECK(finding.at("line") == 14);
  CHECK(finding.at("values").at("lost") == "nan");
  const auto& origins = finding.at("origins");
  REQUIRE(origins.size() == 2);
  CHECK(origins[0].at("message") == "expf(100) gives inf");
  CHECK(origins[0].at("line") == 3);
  CHECK(origins[0].at("thread").at("thread_idx").at(0) == 3);
  CHECK(origins[1].at("message") == "inf - inf gives nan");
  CHECK(origins[1].at("line") == 13);
  CHECK_HOLDS(run.errors, "The NaN first arose on line 13");
  CHECK(nlohmann::ordered_json(finding.get<Finding>()) == finding);
}

TEST_CASE("an origin is found in an earlier launch") {
  const nlohmann::ordered_json finding = reported_finding(run_grader({split_words(
      "check b --case ragged --file grader/tests/trace/data/two_launches.cu --json -")}));
  CHECK(finding.at("kernel") == "add");
  CHECK(finding.at("values").at("i") == 700);
  CHECK(finding.at("origins").at(0).at("kernel") == "divide");
  CHECK(finding.at("origins").at(0).at("message") == "1 / 0 gives inf");
}

TEST_CASE("a hidden case has no values, and cannot be traced") {
  const TinyCourse course;
  write_file(course.root / "cells/a-double/hidden.yaml",
             "format: 1\ncases: [{name: secret, n: 7777}]\n");
  course.spoil("if (i < n)", "if (i < n || n == 7777)");
  const ProcessResult run = course.run("check a --json -");
  CHECK(run.exit_status == 1);
  CHECK(!reported_finding(run).contains("values"));
  CHECK(!contains(run.output + run.errors, "7777"));
  CHECK(course.run("trace a --case secret").exit_status == 2);
  CHECK(!contains(course.run("trace a --json -").output, "7777"));
}

TEST_CASE("a wrong output has no values when the -G build stores another") {
  const TinyCourse course;
  course.spoil("2 * in[i];", "in[i] +\n#ifdef __CUDACC_DEBUG__\n1 +\n#endif\n50;");
  const nlohmann::ordered_json finding = reported_finding(course.run("check a --json -"));
  CHECK(finding.contains("thread"));
  CHECK(!finding.contains("values"));
}

}  // namespace
}  // namespace workbook::testing
