// One kernel goes wrong in many ways, each chosen by a case's `mode`, so that it compiles once.
#include "tests/grading/draft_cell.hpp"
#include "tests/support/paths.hpp"

namespace workbook::testing {
namespace {

const std::string kImageSpec = R"(
kernel: twice
grid: height
block: 32
params:
  - {name: in, type: float, size: [width, height], pitch: 40, role: in}
  - {name: out, type: float, size: [width, height], pitch: 40, role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: mode, type: int}
variables: {width: 30, height: 2, mode: 0}
rules:
  - writers_per_element: 1
  - elements_per_thread: 1
  - writer: div(i, 40) * 32 + mod(i, 40)
  - {when: height > 0, require: in.loads <= width * height, message: "Load {width * height} at most."}
show: [{text: "{threads} threads"}]
cases:
)";

const char* const kImageReference = R"(
void reference(In<float> in, Out<float> out, int width, int height, int) {
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) out[y * 40 + x] = 2 * in[y * 40 + x];
})";

const char* const kImageKernel = R"(#include <cstdio>
__global__ void twice(float* in, float* out, int width, int height, int mode) {
  __shared__ float unset[32];
  int x = mode == 6 ? width - 1 - threadIdx.x : threadIdx.x, i = blockIdx.x * 40 + x;
  if (mode == 1 && x == 31) out[i] = 0;
  if (x < 0 || x >= width || blockIdx.x >= height || (mode == 2 && i == 45)) return;
  if (mode == 5) { for (int k = 0; x == 0 && k < width; ++k) out[i + k] = 2 * in[i + k]; return; }
  while (mode == 9) ((volatile float*)out)[i] = 0;
  out[i] = (mode == 3 && i == 45 ? 3 : 2) * in[i];
  if (mode == 4 && i == 3) in[i] = 7;
  if (mode == 7) out[i] = 2 * ((volatile float*)in)[i];
  if (mode == 8) out[i] = unset[x];
  if (mode == 10) printf("at %d\n", i);
  if (mode == 11) { __syncthreads(); if (x == 0) out[i + 1] = 2 * in[i + 1]; }
  for (int k = 0; mode == 12 && k < 40000; ++k) ((volatile float*)unset)[x] = 0;
})";

TEST_CASE("each way to get an output wrong is named, with its element and line") {
  const DraftCell draft(
      kImageSpec + "  - {name: m, mode: {sweep: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}}",
      kImageReference);
  const CellResult result = draft.grade(kImageKernel);
  const char* const expected[] = {
      "",
      "wrong-output:5: out[31] (row 0, column 31) is padding",
      "out[45] (row 1, column 5) was never written, expected",
      "wrong-output:9: out[45] (row 1, column 5) is ",
      "wrong-output:10: in[3] (row 0, column 3) is an input, and was changed",
      "rule:7: one thread writes 30 elements of out",
      "is written by thread 29 of the grid, and belongs to thread 0",
      "in.loads = 120, height = 2, width = 30 (120 against 60) Load 60 at most.",
      "uninitialized:12:",
      "timeout:",
      "",
      "rule:14: out[1] (row 0, column 1) is written by more than one thread"};
  for (std::size_t mode = 0; mode < std::size(expected); ++mode) {
    check_errors(result, "m, mode=" + std::to_string(mode), expected[mode]);
  }
  CHECK(contains(result.cases.at(10).output, "at 69\n"));
  CHECK(result.cases.at(0).remarks == std::vector<std::string>{"64 threads"});
  CHECK_FALSE(contains(errors_in(result, "m, mode=9"), "wrong-output"));
}

TEST_CASE("points are the passing share of the weight") {
  const std::pair<const char*, double> table[] = {
      {"[{name: a}, {name: b, height: 0}]", 10},
      {"[{name: a, weight: 3}, {name: b, mode: 3}]", 7.5},
      {"[{name: a, weight: 9}, {name: b, mode: 5}]", 5},
      {"[{name: a, mode: 3}, {name: b, height: 0}]", 0},
      {"[{name: a, mode: 3}, {name: b, height: 0}, {name: c}]", 6.66},
      {"[{name: a, weight: 1e6}, {name: b, mode: 3}]", 9.99},
      {"[{name: a}, {name: b, mode: 3, device: gpu}]", 10},
      {"[{name: a}, {name: b, mode: 8}]\nbug: uninitialized", 0},
  };
  DraftCell draft(kImageSpec + "  - {name: a}", kImageReference);
  for (const auto& row : table) {
    draft.respecify(kImageSpec + "  " + row.first);
    CHECK_MESSAGE(draft.grade(kImageKernel).points == row.second, row.first);
  }
}

TEST_CASE("a slow answer gets the full budget, and an endless one uses it up only once") {
  const DraftCell draft(kImageSpec +
                            "  [{name: large, mode: 9, height: 3}, {name: small, mode: 9}, {name: "
                            "slow, mode: 12, height: 1}, {name: right, height: 9}]",
                        kImageReference);
  const CellResult result = draft.grade(kImageKernel);
  check_errors(result, "slow", "");
  check_errors(result, "right", "");
  check_errors(result, "small", "the limit Does");
  check_errors(result, "large", "once another case has timed out");
}

TEST_CASE("the smallest public failure is reported, whatever the number of threads") {
  DraftCell draft(kImageSpec + "  - {name: a}", kImageReference);
  draft.course.write("cells/draft/hidden.yaml",
                     "format: 1\ncases: [{name: secret, mode: 4, height: 1}]");
  draft.respecify(
      kImageSpec +
      "  [{name: large, mode: 3, height: 9}, {name: small, mode: 3}, {name: right, height: 1}]");
  for (const unsigned threads : {1, 4}) {
    CellResult result = draft.grade(kImageKernel, {.threads = threads});
    REQUIRE(result.reported_case == 1);
    CHECK(result.cases[0].outputs.empty());
    const OutputMap& map = result.cases[1].outputs.at(0);
    CHECK(map.states.at(45) == ElementState::wrong);
    CHECK(map.states.at(39) == ElementState::padding);
    CHECK(map.writers.at(45) == 37);
    conceal_hidden(result);
    CHECK(errors_in(result, "hidden 1") == "wrong-output:0: wrong-output in a hidden case \n");
    CHECK((result.cases[3].variables.empty() && result.cases[3].launches.empty()));
  }
  CHECK(draft.grade(kImageKernel, {.hidden_cases = false}).cases.size() == 3);
  CHECK(draft.grade(kImageKernel, {.only_case = "right"}).verdict == Verdict::pass);
  CHECK(contains(refusal_of([&] { draft.grade(kImageKernel, {.only_case = "smal"}); }),
                 "did you mean \"small\"?"));
}

TEST_CASE("a stub with other comments and spacing is not started") {
  const DraftCell draft(kImageSpec + "  - {name: a}", kImageReference);
  draft.course.write("cells/draft/stub.cu", "void f() {\n  // TODO\n  puts(\"// a\");\n}\n");
  CHECK(draft.grade("\xEF\xBB\xBF/* mine */ void f()\r\n{ puts(\"// a\"); }").verdict ==
        Verdict::not_started);
  CHECK_FALSE(
      is_untouched(draft.cell, draft.course.write("other.cu", "void f() { puts(\"// b\"); }")));
  CHECK(grade_cell(find_toolkit(), draft.cell, {.backends = make_backends(Devices::sim)}).verdict ==
        Verdict::not_started);
}

TEST_CASE("an unset accumulator that the optimiser hides is found without it") {
  const Cell cell = load_cell(find_cell(load_course(source_dir()), "d"));
  const DraftCourse folder;
  const auto file = folder.write("d.cu", R"(
__global__ void reverse_map(const int* index, int* block, int* thread, int size, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, quotient;
  if (i >= n) return;
  quotient += index[i] / size;
  block[i] = quotient;
  thread[i] = index[i] % size;
})");
  const CellResult result =
      grade_cell(find_toolkit(), cell, {.file = file, .backends = make_backends(Devices::sim)});
  REQUIRE(result.verdict == Verdict::fail);
  CHECK(result.cases.at(result.reported_case.value()).findings.at(0).kind ==
        FindingKind::uninitialized);
}

TEST_CASE("the exit code is 3 only when nothing else failed") {
  const auto code = [](std::vector<CellResult> cells) {
    return exit_code({.cells = std::move(cells)});
  };
  const CellResult passed{.verdict = Verdict::pass}, unsupported{.verdict = Verdict::unsupported};
  CHECK(code({passed}) == kExitPassed);
  CHECK(code({passed, unsupported}) == kExitUnsupported);
  CHECK(code({unsupported, {.verdict = Verdict::not_started}}) == kExitFailed);
  CHECK(code({{.verdict = Verdict::unsupported, .cases = {{.verdict = Verdict::fail}}}}) ==
        kExitFailed);
}

}  // namespace
}  // namespace workbook::testing
