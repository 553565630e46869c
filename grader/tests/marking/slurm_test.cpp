#include <doctest/doctest.h>

#include "tests/marking/small_class.hpp"
#include "tests/support/paths.hpp"

namespace workbook::testing {

TEST_SUITE("slow") {
  TEST_CASE_FIXTURE(SmallClass, "a real one-node Slurm gives the marks of one run" *
                                    doctest::skip(!find_program("slurmctld"))) {
    hand_in("ann", adding());
    hand_in("bo", fails_when_hidden());
    hand_in("cy", model_answer(kAdd));
    mark({"--seed-file", "seed.txt"});

    const TemporaryFolder cluster;
    ProcessRequest request = grader_request(
        command({"mark", "submissions", "--out", "100% slurm", "--assignment", "week-1",
                 "--seed-file", "seed.txt", "--slurm", "--shards", "2", "--", "--time=5"}));
    request.arguments.insert(
        request.arguments.begin(),
        {"bash", source_dir() / "grader/tests/marking/with-slurm.sh", cluster.path()});
    const ProcessResult result = run_process(request);
    REQUIRE_MESSAGE(result.exit_status == 0, result.errors);
    CHECK(contains(result.output, "Submitted 2 shards as job array"));
    CHECK(contains(text("100% slurm/slurm/merge.log"), "Marked 3 students"));
    CHECK(text("100% slurm/grades.csv") == text("marks/grades.csv"));
    CHECK(files("100% slurm/students") == files("marks/students"));
    for (const auto& file : files("100% slurm/slurm")) {
      CHECK_FALSE(contains(file.second, kSecretSeed));
    }
  }
}

}  // namespace workbook::testing
