#include <doctest/doctest.h>

#include "grading/kept_output.hpp"
#include "report/terminal/layout.hpp"
#include "tests/student/tiny_course.hpp"

namespace workbook::testing {

TEST_CASE("a case keeps 1000 lines of output, and says where it cuts") {
  const std::string lines = repeated(std::string(1000, 'x') + "\n", 1000);
  CHECK((kept_output(lines) == lines));
  CHECK(kept_output(lines + "one\ntwo").substr(lines.size()) ==
        "[the rest of the output is left out: 2 more lines. The limit is 1000 lines, or 1 MiB]\n");
  const std::vector<std::string> flood = split_lines(kept_output(std::string(2 << 20, 'x')));
  CHECK(flood.front().size() == kMostKeptBytes);
  CHECK(is_cut_note(flood.back()));
}

TEST_CASE("--case shows 1000 printed lines") {
  const TinyCourse course;
  course.spoil("if (i < n) ",
               R"(if (i == 0) for (int k = 1; k <= 1200; ++k) printf("%80d.\n", k); if (i < n) )");
  course.write("a-double", "#include <cstdio>\n" + read_file(course.exercise("a-double")));
  const std::string shown = course.run("check a --case exact").output;
  CHECK_HOLDS(shown, " 1000.\n    [the rest of the output is left out: 200 more lines.");
}

}  // namespace workbook::testing
