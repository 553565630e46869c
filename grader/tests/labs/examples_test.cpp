#include <doctest/doctest.h>

#include "course/answer_files.hpp"
#include "tests/grading/draft_cell.hpp"
#include "tests/support/paths.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

std::filesystem::path examples() { return source_dir() / "examples"; }

/// An example cell, and its model answer with some text replaced.
struct Example {
  Cell cell;
  DraftCourse work;

  explicit Example(const std::string& id, std::optional<double> points = {}) {
    CellRef ref = cell_at(examples(), id);
    ref.points = points;
    cell = load_cell(ref);
  }

  CellResult grade(const std::filesystem::path& file) const {
    return grade_cell(
        find_toolkit(), cell,
        {.file = file, .base = cell.solution, .backends = make_backends(Devices::sim)});
  }

  CellResult changed(const std::string& from, const std::string& to) const {
    const std::string model = read_file(cell.solution);
    REQUIRE(contains(model, from));
    return grade(work.write("answer.cu", replace_all(model, from, to)));
  }
};

std::vector<double> part_points(const CellResult& result) {
  std::vector<double> points;
  points.reserve(result.parts.size());
  for (const Part& part : result.parts) points.push_back(part.points.value_or(-1));
  return points;
}

}  // namespace

TEST_CASE("the examples are sound, and the manual quotes them as they are") {
  const ProcessResult verified =
      run_grader({.arguments = {"verify", "--course", examples(), "--seeds", "1"}});
  CHECK_MESSAGE(contains(verified.output, "6 of 6 cells sound"), verified.output, verified.errors);
  CHECK_FALSE(contains(verified.output, "warning"));

  std::string all;
  for (const std::filesystem::path& file : files_below(examples() / "cells"))
    all += read_file(file);
  const std::vector<std::string> pieces =
      split(replace_all(read_file(source_dir() / "docs/labs.md"), "```", "\f"), '\f');
  int quoted = 0;
  for (std::size_t i = 1; i < pieces.size(); i += 2) {
    if (pieces[i].starts_with("sh")) continue;
    CHECK_MESSAGE(contains(all, pieces[i].substr(pieces[i].find('\n') + 1)), pieces[i]);
    ++quoted;
  }
  CHECK(quoted == 9);
}

TEST_CASE("a program must write its file, and exit with 0") {
  const Example lab("row-sums");
  check_errors(lab.changed("fopen(argv[2]", "fopen(\"other.txt\""), "ragged",
               "sums.txt: the program wrote no such file");
  check_errors(lab.changed("cudaFree(sums);", "return 3;"), "ragged", "exits with status 3");
}

TEST_CASE("each entry earns its own points, scaled by the assignment") {
  const Example lab("pooling", 50);
  const CellResult wrong_pool = lab.grade(lab.cell.mistakes / "one-row.cu");
  CHECK(part_points(wrong_pool) == std::vector<double>{0, 20});
  check_errors(wrong_pool, "pool: small", "in a size of [5, 3, 3, 2]");

  const CellResult no_pool = lab.changed("void pool(", "void pooling(");
  CHECK(no_pool.verdict == Verdict::fail);
  CHECK(no_pool.points == 20);
  CHECK(contains(errors_of(no_pool.findings), "pool is not defined"));

  lab.work.write("own/count.cu", "int count_positive(const float*, int) { return -7; }");
  const CellResult wrong_count = lab.grade(lab.work.write("own.cu", read_file(lab.cell.solution)));
  CHECK(wrong_count.points == 30);
  check_errors(wrong_count, "count_positive: small", "the return value is -7, expected ");
  CHECK_FALSE(is_untouched(lab.cell, lab.work.write("own.cu", read_file(lab.cell.stub))));
  CHECK(is_untouched(lab.cell, lab.work.write("fresh.cu", read_file(lab.cell.stub))));
}

TEST_CASE("a kernel may call a device function of another file") {
  const Example lab("pooling");
  lab.work.write("split/pooling.cuh", "__device__ int thread_index();\n");
  lab.work.write(
      "split/count.cu",
      read_file(answer_folder(lab.cell.solution) / "count.cu") +
          "__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }\n");
  const CellResult result = lab.grade(lab.work.write("split.cu", read_file(lab.cell.solution)));
  CHECK_MESSAGE(result.points == 10, errors_of(result.findings));
}

TEST_CASE("a share of pixels may be wrong, but none unwritten") {
  const Example lab("bright-spots");
  const std::string store = "mask[y * width + x] = light > 128 ? 255 : 0;";
  const auto spoiling = [&](int pixels) {
    return lab.changed(store,
                       store + " if (y == 0 && x < " + std::to_string(pixels) + ") mask[x] = 7;");
  };
  // The sun has 70 x 45 pixels, of which 0.5% are 15.
  check_errors(spoiling(15), "sun", "");
  check_errors(spoiling(15), "tiny", "is 7");
  check_errors(spoiling(16), "sun", "16 of 3150 elements, and 15 may be wrong");
  check_errors(lab.changed(store, "if (x + y > 0) " + store), "sun", "never written");
}

TEST_CASE("a checker takes every right answer, and no unwritten or wild one") {
  const Example lab("any-maximum");
  CHECK(lab.changed("] >= x[", "] > x[").verdict == Verdict::pass);
  check_errors(lab.changed("where[row] = best", "where[row] = -5"), "many ties",
               "where[0] is -5, which is no column");
  check_errors(lab.changed("where[row] = best", "if (row != 9) where[row] = best"), "many ties",
               "where[9] was never written");
}

TEST_CASE("copies overlap only where nothing orders them") {
  const Example lab("pipeline");
  CHECK(part_points(lab.grade(lab.cell.mistakes / "one-stream.cu")) == std::vector<double>{4, 0});
  const std::string last_copy = "cudaMemcpyDeviceToHost, stream);";
  CHECK(lab.changed(last_copy, last_copy + " cudaStreamSynchronize(stream);").points == 4);
}

TEST_CASE("rules and time have points of their own") {
  const Example lab("fast-transpose");
  const CellResult model = lab.grade(lab.cell.solution),
                   unpadded = lab.grade(lab.cell.mistakes / "no-padding.cu");
  CHECK(model.verdict == Verdict::pass);
  CHECK(model.points == 16);
  CHECK(part_points(model) == std::vector<double>{8, 6, 2, -1});
  CHECK(unpadded.verdict == Verdict::fail);
  CHECK(part_points(unpadded) == std::vector<double>{8, 6, 0, -1});
  // Doing nothing where a rule applies keeps the rule, and must not earn its points.
  CHECK(part_points(lab.changed("  __shared__", "  if (n == 128) return;\n  __shared__")) ==
        std::vector<double>{4, 0, 0, 0});
}

}  // namespace workbook::testing
