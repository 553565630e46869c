#include <doctest/doctest.h>

#include "tests/support/draft_course.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

ProcessResult in_course(const DraftCourse& course, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--course", course.root()});
  return run_grader({.arguments = arguments});
}

void edit(const DraftCourse& course, const std::string& path, const std::string& from,
          const std::string& to) {
  const std::string text = read_file(course.root() / path);
  REQUIRE(contains(text, from));
  course.write(path, replace_all(text, from, to));
}

/// Writes each code block that follows a line holding only a path, and returns how many.
int write_listings(const std::string& page, const DraftCourse& course) {
  int files = 0;
  const std::vector<std::string> lines = split_lines(page);
  for (std::size_t i = 2; i < lines.size(); ++i) {
    const std::string& caption = lines[i - 2];
    if (!lines[i].starts_with("```") || !caption.starts_with('`') ||
        caption.find('`', 1) != caption.size() - 1)
      continue;
    std::string listing;
    while (lines.at(++i) != "```") listing += lines[i] + "\n";
    course.write(caption.substr(1, caption.size() - 2), listing);
    ++files;
  }
  return files;
}

TEST_CASE("following the authoring page gives a sound cell") {
  const DraftCourse course;
  const std::string page = read_file(source_dir() / "docs/authoring.md");
  REQUIRE(in_course(course, {"new", "my-scan"}).exit_status == 0);
  REQUIRE(remove(course.root() / "solutions/mistakes/my-scan/no-guard.cu"));
  CHECK(write_listings(page, course) == 6);
  const ProcessResult verified = in_course(course, {"verify", "my-scan"});
  REQUIRE_MESSAGE(verified.exit_status == 0, verified.output, verified.errors);
  CHECK(contains(page, split_lines(verified.output).front()));
}

TEST_CASE("a copy of a stock cell is sound, and names itself") {
  const DraftCourse course;
  REQUIRE(in_course(course, {"new", "my-sum", "--from", "a"}).exit_status == 0);
  CHECK(contains(read_file(course.root() / "exercises/my-sum.cu"), "./grade check my-sum\n"));
  CHECK(in_course(course, {"verify", "--seeds", "1"}).exit_status == 0);
  CHECK(in_course(course, {"new", "my-sum"}).exit_status == kExitError);
}

TEST_CASE("a new cell is sound, and verify names each way to spoil it") {
  struct Spoiling {
    const char *file, *from, *to, *message;
    int status = kExitFailed;
  };
  const Spoiling table[] = {
      {"cells/x/cell.yaml", "points: 10", "points: 5", "x  SOUND", kExitPassed},
      {"solutions/x.cu", "+ offset", "- offset", "solutions/x.cu: with seed 1, it does not pass"},
      {"solutions/mistakes/x/no-guard.cu", "out-of-bounds", "race", "it does not draw race"},
      {"solutions/mistakes/x/no-guard.cu", "out-of-bounds", "out-of-bounds \"moon\"",
       "with \"moon\""},
      {"solutions/mistakes/x/no-guard.cu", "Draws:", "", "the first line must name the finding"},
      {"cells/x/stub.cu", "// TODO", "if (n == 1 && threadIdx.x == 0) *out = *in + offset; //",
       "the stub must earn nothing"},
      {"cells/x/cell.yaml", "role: out", "role: out, tolerance: {absolute: 9}", "all zeros passes"},
      {"cells/x/cell.yaml", "hints:",
       "quiz: [{text: a, steps: [{name: b, ask: c, answer: 2}], examples: [{b: 3}]}]\nhints:",
       "gives b as 3"},
      {"cells/x/reference.cpp", "i < n", "i <= n", "it uses in[0], and in has 0 elements",
       kExitError},
      {"cells/x/reference.cpp", ", int n", "",
       "must define: void reference(In<float> in, Out<float> out, Real offset, int n)", kExitError},
  };
  for (const Spoiling& row : table) {
    const DraftCourse course;
    REQUIRE(in_course(course, {"new", "x"}).exit_status == 0);
    edit(course, row.file, row.from, row.to);
    const ProcessResult verified = in_course(course, {"verify"});
    CHECK_MESSAGE(contains(verified.output, row.message), verified.output, verified.errors);
    CHECK(verified.exit_status == row.status);
  }
}

}  // namespace
}  // namespace workbook::testing
