#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>

#include "course/course.hpp"
#include "tests/support/draft_course.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

/// A cell whose cases always have the same offset.
class OffsetCell {
 public:
  OffsetCell() {
    course.write("cells/offset/lesson.md", "# Add an offset\n");
    course.write("cells/offset/reference.cpp",
                 "void reference(In<int> in, Out<int> out, int offset, int parts, int n) {\n"
                 "  for (int i = 0; i < n; ++i) out[i] = in[i] / parts + offset;\n}\n");
    course.write("cells/offset/stub.cu", std::string(kHeading) + "}\n");
    write_solution("");
  }

  void write_solution(const std::string& linkage) const {
    course.write("solutions/offset.cu", linkage + kHeading +
                                            "  int i = threadIdx.x;\n"
                                            "  __syncthreads();\n"
                                            "  if (i < n) out[i] = in[i] / parts + offset;\n}\n");
  }

  ProcessResult verify(const std::string& more_of_the_spec, bool mutants = true) const {
    course.write("cells/offset/cell.yaml", R"(format: 1
title: Add an offset
kernel: add
grid: 1
block: 64
params:
  - {name: in, type: int, size: n, role: in}
  - {name: out, type: int, size: n, role: out}
  - {name: offset, type: int, value: 3}
  - {name: parts, type: int}
  - {name: n, type: int}
cases:
  - {name: short, n: 5, parts: 2}
  - {name: long, n: 60, parts: 7}
)" + more_of_the_spec);
    GraderRun run{.arguments = {"verify", "--seeds", "1", "--course", course.root()}};
    if (mutants) run.arguments.emplace_back("--mutants");
    return run_grader(run);
  }

  DraftCourse course;

 private:
  static constexpr const char* kHeading =
      "__global__ void add(const int* in, int* out, int offset, int parts, int n) {\n";
};

std::string lacking_cases(const std::string& output) {
  std::string cases;
  for (const std::string& line : split_lines(output)) {
    if (trim(line).starts_with("- {name: wider")) cases += "  " + std::string(trim(line)) + "\n";
  }
  return cases;
}

// The wider cases include parts = 0, on which the reference crashes, and n > 64, on which the
// model answer fails.
TEST_CASE("the case that --mutants prints mends the weakness that it found") {
  const OffsetCell cell;
  const ProcessResult weak = cell.verify("");
  REQUIRE_MESSAGE(weak.exit_status == kExitFailed, weak.output, weak.errors);
  CHECK(contains(weak.output, "WEAK"));
  CHECK(contains(weak.output, "add: {offset => hard-coded}"));
  CHECK(weak.errors.empty());

  const ProcessResult mended = cell.verify(lacking_cases(weak.output));
  CHECK_MESSAGE(mended.exit_status == 0, mended.output, mended.errors);
  CHECK(contains(mended.output, "Not explained"));
  CHECK(contains(mended.output, "- 'add: {__syncthreads() => nothing};'"));
}

TEST_CASE("no input outside the ranges makes a cell weak, and a record explains its survivors") {
  const OffsetCell cell;
  cell.course.write("solutions/survivors/offset.yaml", R"(format: 1
harmless:
  - because: Nothing is shared.
    mutants: ['add: {__syncthreads()=>nothing};', 'add: {__syncthreads => __syncwarp}();']
  - because: The task fixes it.
    mutants: ['add: {offset => hard-coded}', 'add: a line that has gone']
)");
  const ProcessResult strong = cell.verify("ranges: {offset: [3, 3]}\n");
  CHECK_MESSAGE(strong.exit_status == 0, strong.output, strong.errors);
  CHECK(contains(strong.output, "Harmless: Nothing is shared."));
  CHECK_FALSE(contains(strong.output, "Not explained"));
  CHECK(contains(strong.output, "offset.yaml\n    - 'add: a line that has gone'"));

  // A record hides no weakness.
  CHECK(cell.verify("").exit_status == kExitFailed);

  cell.course.write("solutions/survivors/offset.yaml", "format: 1\nharmless: [{mutants: [x]}]\n");
  const ProcessResult refused = cell.verify("");
  CHECK(refused.exit_status == kExitError);
  CHECK(contains(refused.errors, "because"));
}

TEST_CASE("verify holds the cases against the ranges") {
  const OffsetCell cell;
  const ProcessResult unsound = cell.verify(
      "  - {name: drawn, n: {random: [5, 64]}, parts: 9, in: {plant: [{at: 1, value: 5000}]}}\n"
      "ranges: {n: [5, 64], parts: {from: 2, to: 8, step: 1}, in: [-1000, 4000]}\n",
      false);
  CHECK(unsound.exit_status == kExitFailed);
  for (const char* problem : {"no case takes n to 64", "\"drawn\", parts can be 9",
                              "\"drawn\", in can be 5000", "no case takes parts to 8"})
    CHECK_MESSAGE(contains(unsound.output, problem), unsound.output);
  CHECK_FALSE(contains(unsound.output, "takes n to 5"));

  const std::pair<const char*, const char*> refusals[] = {
      {"ranges: {part: [1, 2]}\n", "neither a variable nor an input"},
      {"ranges: {n: [1, most]}\n", "\"most\" has no value"},
      {"  - {name: a, n: 4, parts: 1, in: {plant: [{at: n, value: 1}]}}\n", "at"},
      {"  - {name: a, n: 4, parts: 1, in: {plant: [{at: 0, value: 0.5}]}}\n", "no value for in"}};
  for (const auto& [spec, words] : refusals) {
    const ProcessResult refused = cell.verify(spec, false);
    CHECK(refused.exit_status == kExitError);
    CHECK_MESSAGE(contains(refused.output, words), refused.output);
  }
}

TEST_CASE("a mutant is killed by whichever entry it breaks, and a lacking case names its entry") {
  const DraftCourse course;
  const std::string kernels =
      "__global__ void twice(int* out, int n) { out[0] = 2 * n; }\n"
      "__global__ void negate(int* out, int n) { out[0] = 0 - n; }\n";
  course.write("solutions/pair.cu", kernels);
  course.write(
      "cells/pair/stub.cu",
      "__global__ void twice(int* out, int n) {}\n__global__ void negate(int* out, int n) {}\n");
  course.write("cells/pair/lesson.md", "# A pair\n");
  course.write("cells/pair/reference.cpp",
               "void doubled(Out<int> out, int n) { out[0] = 2 * n; }\n"
               "void negated(Out<int> out, int n) { out[0] = -n; }\n");
  course.write("cells/pair/cell.yaml", R"(format: 1
title: A pair
grid: 1
block: 1
params: [{name: out, type: int, size: 1, role: out}, {name: n, type: int}]
entries:
  - {kernel: twice, reference: doubled, cases: [{name: a, n: 5}, {name: b, n: 9}]}
  - {kernel: negate, reference: negated, cases: [{name: a, n: 5}]}
)");
  const ProcessResult weak =
      run_grader({.arguments = {"verify", "--seeds", "1", "--mutants", "--course", course.root()}});
  INFO(weak.output, weak.errors);
  CHECK(weak.exit_status == kExitFailed);
  CHECK(contains(weak.output, "1 missed"));
  CHECK(contains(weak.output, "# For negate"));
  CHECK_FALSE(contains(weak.output, "twice:"));
}

TEST_CASE("a model answer that cannot be compiled twice in one file is mutated all the same" *
          doctest::test_suite("slow")) {
  const OffsetCell cell;
  cell.write_solution("extern \"C\" ");
  const ProcessResult weak = cell.verify("");
  CHECK_MESSAGE(weak.exit_status == kExitFailed, weak.output, weak.errors);
  CHECK(contains(weak.output, "1 missed"));
}

// weak-course has their specs, references and model answers as they are at commit dc1b4db.
TEST_CASE("three cells that were once too weak are found weak" * doctest::test_suite("slow")) {
  const std::pair<const char*, const char*> weaknesses[] = {
      {"row-softmax", "{fmaxf(peak, scores[c]) => scores[c]}"},
      {"layer-norm", "{epsilon => hard-coded}"},
      {"array-scan", "{start < count => at most 2 rounds}"}};
  for (const auto& [id, mutant] : weaknesses) {
    const ProcessResult result =
        run_grader({.arguments = {"verify", id, "--mutants", "--course",
                                  source_dir() / "grader/tests/authoring/data/weak-course"}});
    CHECK(result.exit_status == kExitFailed);
    const std::string missed = result.output.substr(0, result.output.find("Add each case"));
    CHECK_MESSAGE(contains(missed, "WEAK"), result.output, result.errors);
    CHECK_MESSAGE(contains(missed, mutant), result.output);
    CHECK_MESSAGE(!lacking_cases(missed).empty(), result.output);
  }
}

TEST_CASE("every stock cell is strong, and its survivors are explained" *
          doctest::test_suite("slow")) {
  ProcessRequest request =
      grader_request({.arguments = {"verify", "--mutants", "--course", source_dir()}});
  request.time_limit = std::chrono::hours(3);
  const ProcessResult result = run_process(request);
  INFO(result.output, result.errors);
  CHECK(result.exit_status == 0);
  CHECK_FALSE(contains(result.output, "Not explained"));
  CHECK_FALSE(contains(result.output, "No longer survivors"));

  const std::vector<std::string> lines = split_lines(result.output);
  for (const CellRef& cell : load_course(source_dir()).cells) {
    const auto is_strong = [&](const std::string& line) {
      return line.starts_with(cell.id + " ") && contains(line, " STRONG ") &&
             !contains(line, " 0 killed");
    };
    CHECK_MESSAGE(std::any_of(lines.begin(), lines.end(), is_strong), cell.id);
  }
}

}  // namespace
}  // namespace workbook::testing
