#include "cli/starter.hpp"

#include <doctest/doctest.h>

namespace workbook::cli {

TEST_CASE("a starter runs the exercises and help, and leaves the rest to the whole grader") {
  CHECK(starter_can_run({}));
  CHECK(starter_can_run({"check", "b", "--case", "ragged", "--json", "-"}));
  CHECK(starter_can_run({"mark", "--help"}));
  CHECK_FALSE(starter_can_run({"check", "b", "--html=page.html"}));
  CHECK_FALSE(starter_can_run({"watch", "--device", "gpu"}));
  CHECK_FALSE(starter_can_run({"run", "prog.cu", "--", "--help"}));
  CHECK_FALSE(starter_can_run({"--course", "list", "mark"}));
}

}  // namespace workbook::cli
