#include <doctest/doctest.h>

#include <algorithm>

#include "course/case_plan.hpp"
#include "course/random.hpp"
#include "grading/incentives.hpp"
#include "grading/text_comparison.hpp"
#include "runtime/server/stream_log.hpp"
#include "tests/grading/draft_cell.hpp"

namespace workbook::testing {
namespace {

constexpr const char* kTwiceSpec = R"(kernel: twice
grid: 1
block: 64
points: 30
params:
  - {name: x, type: int, size: n, role: inout}
  - {name: n, type: int}
cases: [{name: a, n: 9}, {name: b, n: 20}, {name: c, n: 64}, {name: long, n: 640}]
)";
constexpr const char* kTwiceReference =
    "void reference(Out<int> x, int n) { for (int i = 0; i < n; ++i) x[i] *= 2; }";

std::string twice(const std::string& body) {
  return "__global__ void twice(int* x, int n) {" + body + "}";
}

Fill fill_from(const std::string& array, const std::string& picture, Values* values = nullptr) {
  const DraftCourse course;
  course.write("cells/a/in.ppm", picture);
  course.write("cells/a/cell.yaml",
               "format: 1\ntitle: A\nkernel: k\ngrid: 1\nblock: 1\ncases: [{name: one}]\nparams:\n "
               " - {name: x, role: inout, file: in.ppm, " +
                   array + "}");
  const Cell cell = load_cell(cell_at(course.root(), "a"));
  if (values != nullptr) *values = plan_case(cell, cell.cases[0], 1).values;
  return cell.parameters[0].fill;
}

}  // namespace

TEST_CASE("a program's text is compared by its numbers' values") {
  const ProgramSpec exact,
      loose{.tolerance = {.absolute = 0.1}, .mismatches = 0.25, .ignored_lines = {"Time*"}};
  CHECK(text_difference("sum = 1.5, n=3\n", "\nsum=1.500 ,  n=+3\r\n\n", exact, false) == "");
  CHECK(text_difference("took * ms", "took -1.2e-3 ms", exact, false) == "");
  CHECK(text_difference("1 2", "1 -2", exact, false) == "number 2 of line 1 is -2, expected 2");
  CHECK(text_difference("1", "nan", loose, false) == "line 1 is \"nan\", expected \"1\"");
  CHECK(text_difference("1 2", "12", exact, false) != "");
  CHECK(text_difference("9007199254740993", "9007199254740992", exact, false) != "");
  CHECK(text_difference("a\nb", "a", exact, false) == "it ends after 1 of 2 lines, expected \"b\"");
  CHECK(text_difference("a", "a\nb", exact, false) == "line 2 is \"b\", expected no more");
  CHECK(text_difference("0.3 2 3 4", "Time: 5\n0.4 2 3 9", loose, false) == "");
  CHECK(contains(text_difference("1 2 3 4", "1 2 8 9", loose, false),
                 "2 of 4 values differ, and 1 may"));
  CHECK(text_difference("t=* v 1\nt=* v 2", "t=3 v 2\nt=9 v 1", exact, true) == "");
  CHECK(text_difference("t 10\nt 9", "t 9.0\nt 10", exact, true) == "");
}

TEST_CASE("a program with given files needs no reference") {
  const DraftCourse course;
  course.write("cells/a/in.txt", "2 3\n");
  course.write("cells/a/out.txt",
               "\xEF\xBB\xBF"
               "5 x1\r\n");
  course.write("cells/a/out.pgm", "P2 2 1 255 2 3\n");
  course.write("cells/a/cell.yaml", R"(format: 1
title: A
program: {inputs: {stdin: in.txt}}
cases:
  - {name: text, k: 1, arguments: ["x{k}"], expected: out.txt}
  - {name: picture, arguments: [y], expected: {made/p.pgm: out.pgm}}
)");
  const Cell cell = load_cell(cell_at(course.root(), "a"));
  const auto file = course.write("a.cu", R"(#include <cstdio>
int main(int, char** words) {
  int a, b;
  scanf("%d %d", &a, &b);
  printf("%d %s\n", a + b, words[1]);
  fprintf(stderr, "not compared\n");
  if (FILE* f = fopen("made/p.pgm", "w")) fprintf(f, "P5 2 1 255\n%c%c", a, b + 1);
})");
  const CellResult result =
      grade_cell(find_toolkit(), cell, {.file = file, .backends = make_backends(Devices::sim)});
  check_errors(result, "text", "");
  check_errors(result, "picture", "the pixel at row 0, column 1 is 4, expected 3");
  REQUIRE(result.cases.at(1).outputs.size() == 1);
  CHECK(result.cases.at(1).outputs[0].name == "made/p.pgm");
}

TEST_CASE("a picture takes the layout of its array, and gives its sizes") {
  using Numbers = std::vector<double>;
  const std::string colour = "P3 2 1 255 1 2 3 4 5 6\n", grey = "P2 2 1 255 7 8\n";
  Values values;
  CHECK(fill_from("type: uchar4, size: [w, h]", colour, &values).values ==
        Numbers{1, 2, 3, 255, 4, 5, 6, 255});
  CHECK(values == Values{{"w", 2}, {"h", 1}});
  CHECK(fill_from("type: float, size: [w, h, 3], scale: 2", colour).values ==
        Numbers{2, 8, 4, 10, 6, 12});
  CHECK(fill_from("type: int, size: [3, w, h]", grey).values == Numbers{7, 7, 7, 8, 8, 8});
  CHECK(fill_from("type: int, size: n", colour, &values).values == Numbers{1, 2, 3, 4, 5, 6});
  CHECK(values == Values{{"n", 6}});
  CHECK(
      contains(refusal_of([&] { fill_from("type: int, size: [w, h]", colour); }), "is in colour"));
  CHECK(contains(refusal_of([&] { fill_from("type: int, size: [1, 2]", grey); }),
                 "that of in.ppm is [2, 1]"));
}

TEST_CASE("new keys that make no sense are refused") {
  DraftCell draft(kTwiceSpec, kTwiceReference);
  const auto refusal = [&](const std::string& more) {
    return refusal_of([&] { draft.respecify(kTwiceSpec + more); });
  };
  CHECK(contains(refusal("rules: [{measure: blocks, at_most: 1, points: 31}]"),
                 "add up to 31, and the cell has only 30"));
  CHECK(contains(refusal("rules: [{uses: for, points: 1}]"), "needs a `name`"));
  CHECK(contains(refusal("returns: int"), "only a `host` entry"));
  CHECK(contains(refusal("files: [../x.cu]"), "stay within its folder"));
  CHECK(contains(refusal("files: [x.cu]"), "there is no file \"x.cu\""));
  CHECK(contains(refusal("checker: {function: f, of: n}"), "is no output"));
  CHECK(contains(refusal("entries: [{name: a}, {name: a}]"), "two entries have this name"));
  CHECK(contains(refusal("entries: [{name: a, points: 1}, {name: b, points: 2}]"), "add up to 3"));
}

TEST_CASE("verify warns where giving up pays, until the rule has points") {
  const std::string rule = "rules: [{when: n > 64, measure: global_reads, at_most: n";
  DraftCell draft(kTwiceSpec + rule + "}]", kTwiceReference);
  draft.course.write("cells/draft/stub.cu", twice(""));
  draft.course.write("solutions/draft.cu",
                     twice("for (int i = threadIdx.x; i < n; i += 64) x[i] *= 2;"));
  const auto warning = [&] {
    return bad_incentive(find_toolkit(), draft.cell, {.backends = make_backends(Devices::sim)}, {});
  };
  CHECK(contains(warning().value_or(""), "earns 15 of 30, and would earn 22.5"));
  draft.respecify(kTwiceSpec + rule + ", points: 10}]");
  CHECK_FALSE(warning());
  draft.respecify(kTwiceSpec + std::string("rules: [{measure: global_reads, at_most: 100}]"));
  CHECK(contains(warning().value_or(""), "in the largest case"));
}

TEST_CASE("the stream log agrees with comparing every pair of pieces of work") {
  using namespace runtime;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Timeline timeline;
    StreamLog log;
    const Handle streams[] = {0, timeline.create_stream(0, 0), timeline.create_stream(0, 0),
                              timeline.create_stream(Stream::kNonBlocking, 0)};
    std::vector<std::pair<bool, Clock>> work;
    for (int step = 0; step < 12; ++step) {
      Stream& stream = timeline.stream(streams[random.whole(0, 3)], 0);
      const bool is_kernel = random.whole(0, 1) == 0;
      const StreamOrder order = timeline.submit(stream, 0);
      if (is_kernel) log.add_kernel(stream, order);
      if (!is_kernel) log.add_copy(stream, order, 1, true, true);
      work.emplace_back(is_kernel, order.clock);
      if (random.whole(0, 2) == 0) timeline.host_waited_for(order.clock);
    }
    const auto beside = [&](bool kernel, bool other_kernel) -> std::uint64_t {
      return std::ranges::count_if(work, [&](const auto& a) {
        return a.first == kernel && std::ranges::any_of(work, [&](const auto& b) {
                 return b.first == other_kernel && !clock_covers(a.second, b.second) &&
                        !clock_covers(b.second, a.second);
               });
      });
    };
    CHECK(log.use().overlapped_upload_bytes == beside(false, true));
    CHECK(log.use().overlapped_launches == beside(true, false));
    CHECK(log.use().concurrent_launches == beside(true, true));
  }
}

}  // namespace workbook::testing
