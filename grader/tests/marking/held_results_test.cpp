#include <doctest/doctest.h>

#include "tests/marking/small_class.hpp"

namespace workbook::testing {

TEST_CASE_FIXTURE(SmallClass, "nothing that Gradescope shows early depends on a held case") {
  const auto results_of = [&](const std::string& source) {
    hand_in("ann", source);
    const ProcessResult result = run({"autograde", "gradescope", "submissions/ann", "--results",
                                      "results.json", "--assignment", "week-1", "--hold-hidden"});
    REQUIRE_MESSAGE(result.exit_status == 0, result.errors);
    return json("results.json");
  };
  nlohmann::json right = results_of(adding()), wrong = results_of(fails_when_hidden());
  CHECK(right["tests"][1]["score"] == 20);
  CHECK(wrong["tests"][1]["score"] == 15);
  CHECK(wrong["tests"][1]["visibility"] == "after_due_date");
  CHECK(wrong["tests"][0]["status"] == "passed");
  for (nlohmann::json* results : {&right, &wrong}) {
    (*results)["tests"].erase(1);
    (*results)["tests"][0]["extra_data"].erase("source_hash");
  }
  CHECK(right == wrong);
  CHECK(results_of(adding("c[i] = a[i];"))["tests"][0]["status"] == "failed");

  CHECK(contains(run({"package", "github", "--hold-hidden"}).errors, "is for gradescope"));
  REQUIRE(
      run({"package", "gradescope", "--hold-hidden", "--no-build", "--cells", "a", "--out", "p"})
          .exit_status == 0);
  CHECK(contains(text("p/run_autograder"), "--hold-hidden"));
}

}  // namespace workbook::testing
