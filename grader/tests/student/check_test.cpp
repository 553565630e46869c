#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/student/tiny_course.hpp"
#include "text/shell.hpp"

namespace workbook::testing {
namespace {

std::string status_of(const TinyCourse& course, std::size_t cell) {
  return nlohmann::json::parse(course.run("list --json -").output)["cells"][cell]["status"];
}

TEST_CASE("a reference that crashes is named, and the student is not blamed") {
  const TinyCourse course;
  course.solve("a-double");
  const std::filesystem::path reference = course.root / "cells/a-double/reference.cpp";
  write_file(reference,
             replace_all(read_file(reference), "  for (", "  __builtin_trap();\n  for ("));
  const ProcessResult result = course.run("check a");
  CHECK(result.exit_status == 2);
  CHECK_HOLDS(result.errors, "cells/a-double/reference.cpp fails in case");
}

TEST_CASE("doctor says what works, and what is missing") {
  const TinyCourse course;
  GraderRun request = course.request("doctor");
  ProcessResult result = run_grader(request);
  CHECK(result.exit_status == 0);
  CHECK_HOLDS(result.output, "a small program compiles and links");

  request.environment["WORKBOOK_NVCC"] = "/absent/nvcc";
  result = run_grader(request);
  CHECK(result.exit_status == 2);
  CHECK_HOLDS(result.output, "/absent/nvcc");
}

TEST_CASE("a rule that only a larger case breaks is told too") {
  const TemporaryFolder folder;
  const std::string lone =
      read_file(source_dir() / "solutions/mistakes/g-launch-config/one-thread-does-all.cu");
  write_file(folder.path() / "lone.cu",
             replace_all(lone, "<<<blocks, kBlockSize>>>", "<<<1, 1>>>"));
  const ProcessResult result =
      run_grader({{"check", "g", "--file", folder.path() / "lone.cu"}, source_dir()});
  CHECK_HOLDS(result.output, "whole warps");
  CHECK_HOLDS(result.output, "Launch a thread for every element");
}

TEST_CASE("with no arguments the grader leads a student through the course") {
  const TinyCourse course;
  ProcessResult result = course.run("");
  CHECK(result.exit_status == 1);
  CHECK_HOLDS(result.output, "a-double  NOT STARTED");
  CHECK_HOLDS(result.output, "./grade lesson a");
  CHECK_HOLDS(result.output, "exercises/a-double.cu");

  course.solve("a-double");
  CHECK(status_of(course, 0) == "edited");
  result = course.run("");
  CHECK(result.exit_status == 0);
  CHECK_HOLDS(result.output, "a-double  PASS  10/10");
  CHECK_HOLDS(result.output, "Next: Add one");
  CHECK(status_of(course, 0) == "passed");

  course.solve("b-shift");
  CHECK_HOLDS(course.run("").output, "2 of 2 cells passed");
  CHECK_HOLDS(course.run("").output, "Well done");
  CHECK_HOLDS(course.run("list --assignment second").output, "passed 25/25");
}

TEST_CASE(
    "a failure gives the case, the line, the element, the thread and a command that repeats it") {
  const TinyCourse course;
  course.spoil("if (i < n) ", "");
  const ProcessResult result = course.run("check a");
  CHECK(result.exit_status == 1);
  for (const char* part : {"a-double  FAIL  5/10", "case \"it's ragged\": n = 10, <<<3, 4>>>",
                           "exercises/a-double.cu:3: ", "[10]", "3 | out[i] = 2 * in[i];",
                           "block 2, thread 2, and 1 more thread", "2 past the end",
                           "What should the last 2 do?", "./grade hint a"}) {
    CHECK_HOLDS(result.output, part);
  }
  for (const std::string& line : split_lines(result.output)) CHECK(line.size() <= 80);
  CHECK(status_of(course, 0) == "failing");

  const std::string lead = "Repeat: ./grade";
  const std::string rest =
      split_lines(result.output.substr(result.output.find(lead) + lead.size()))[0];
  ProcessRequest shell = grader_request(course.request(""));
  shell.arguments = {"bash", "-c", shell_quoted(grader_program().string()) + rest};
  const ProcessResult again = run_process(shell);
  CHECK(again.exit_status == 1);
  CHECK_HOLDS(again.output, "block 2, thread 2, and 1 more thread");
}

TEST_CASE("what a case printed is shown on a failure, and on a pass when it is asked for") {
  const TinyCourse course;
  course.spoil("if (i < n) ", R"(printf("hi %d\x1b[2J\n", i); if (i < n) )");
  course.write("a-double", "#include <cstdio>\n" + read_file(course.exercise("a-double")));
  CHECK_FALSE(contains(course.run("check a").output, "hi 0"));
  const ProcessResult asked = course.run("check a --case exact");
  CHECK_HOLDS(asked.output, "PASS  (this case only)");
  CHECK_HOLDS(asked.output, "hi 11\\x1b[2J");
  CHECK_FALSE(contains(asked.output, "\x1b"));
  course.write("a-double", replace_all(read_file(course.exercise("a-double")), "2 * in", "3 * in"));
  const ProcessResult failed = course.run("check a");
  CHECK_HOLDS(failed.output, "hi 0");
  CHECK_HOLDS(failed.output, "1.5 times");
}

TEST_CASE("a compile error comes in nvcc's words, with the student's path") {
  const TinyCourse course;
  course.spoil("blockDim", "blockdim");
  const ProcessResult result = course.run("check a");
  CHECK(result.exit_status == 1);
  CHECK_HOLDS(result.output, "COMPILE ERROR");
  CHECK_HOLDS(result.output,
              "exercises/a-double.cu(2): error: identifier \"blockdim\" is undefined");
}

TEST_CASE("only a whole check of the student's own file is progress") {
  const TinyCourse course;
  course.solve("a-double");
  for (const char* words :
       {"check --solutions", "check a --file solutions/a-double.cu", "check a --case exact"}) {
    CHECK(course.run(words).exit_status == 0);
  }
  CHECK_FALSE(exists(course.root / ".workbook"));
}

TEST_CASE("a report on standard output has it to itself") {
  const TinyCourse course;
  course.solve("a-double");
  const ProcessResult result = course.run("check --json - --seed 9");
  const auto report = nlohmann::json::parse(result.output);
  CHECK(report["seed"] == 9);
  CHECK(report["cells"][0]["verdict"] == "pass");
  CHECK(report["cells"][1]["verdict"] == "not-started");
  CHECK(result.exit_status == 1);
  CHECK_HOLDS(result.errors, "1 of 2 cells passed, 10/20 points");
}

TEST_CASE("check tells of a changed cell once, of hidden cases, and of another CUDA") {
  const TinyCourse course;
  course.solve("b-shift");
  CHECK(course.run("check b").errors.empty());
  course.append("cells/b-shift/cell.yaml", "  - {name: larger, n: 64}\n");
  course.append("cells/course.yaml", "cuda: \"99.1\"\n");
  write_file(course.root / "cells/b-shift/hidden-cases-exist", "");
  CHECK(status_of(course, 1) == "cell-changed");
  const ProcessResult result = course.run("check b");
  CHECK_HOLDS(result.output, "has changed");
  CHECK_HOLDS(result.output, "hidden cases");
  CHECK_HOLDS(result.errors, "99.1");
  CHECK_FALSE(contains(course.run("check b").output, "has changed"));
}

TEST_CASE("wrong usage of check names the cause") {
  const TinyCourse course;
  const std::pair<const char*, const char*> usages[] = {
      {"check a-dubble", "a-double"},
      {"check --file x.cu", "one cell"},
      {"check a --file x.cu", "x.cu"},
      {"check a --file x.cu --solutions", "not both"},
      {"check a --device cpu", "sim, gpu"},
      {"check a --seed x", "whole number"},
      {"check a --sed 1", "mean --seed"},
      {"chek a", "mean check"},
      {"check --course nowhere", "nowhere"},
      {"check a --json - --junit -", "only one"},
      {"check a --solutions --case exct", "exact"},
      {"check -- a", "does not expect"}};
  for (const auto& usage : usages) {
    const ProcessResult result = course.run(usage.first);
    CHECK(result.exit_status == 2);
    CHECK_HOLDS(result.errors, usage.second);
  }
}

}  // namespace
}  // namespace workbook::testing
