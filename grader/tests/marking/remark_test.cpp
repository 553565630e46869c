#include <doctest/doctest.h>

#include "tests/marking/small_class.hpp"
#include "tests/support/paths.hpp"

namespace workbook::testing {
namespace {

struct MarkedAgain : SmallClass {
  /// What `mark --out marks` prints.
  std::string again(std::vector<std::string> words = {}) const {
    words.insert(words.begin(), {"mark", "--out", "marks"});
    const ProcessResult result = run(words);
    REQUIRE_MESSAGE(result.exit_status == 0, result.errors);
    return result.output + result.errors;
  }

  /// `script` gets the grader's command line as its arguments.
  ProcessResult run_within(const std::string& script, std::vector<std::string> words) const {
    ProcessRequest request = grader_request(command(std::move(words)));
    request.arguments.insert(request.arguments.begin(), {"bash", "-c", script, "bash"});
    return run_process(request);
  }
};

}  // namespace

TEST_CASE_FIXTURE(MarkedAgain, "a folder remembers the seed, the cells and the options") {
  hand_in("ann", fails_when_hidden());
  write_file(root / "roster.txt", "ann\nbo\n");
  mark({"--seed-file", "seed.txt", "--roster", "roster.txt"});
  const auto first = files("marks");
  remove(root / "seed.txt");

  const std::string said = again({"submissions"});
  for (const char* words : {"the secret seed", "--assignment week-1", "--roster roster.txt",
                            "0 distinct files to grade"}) {
    CHECK_MESSAGE(contains(said, words), said);
  }
  CHECK_FALSE(contains(said, kSecretSeed));
  remove_all(submissions);
  again();
  CHECK(files("marks") == first);

  remove(root / "roster.txt");
  CHECK(contains(run({"mark", "--out", "marks"}).errors, "or --forget roster"));
  CHECK(contains(run({"mark", "--out", "marks", "--forget", "x"}).errors, "--forget takes"));
  CHECK(run({"mark", "--out", "marks", "--forget", "roster", "--cells", "zz"}).exit_status == 2);
  CHECK(files("marks") == first);
  const std::string changed = again({"--forget", "roster", "--seed", "7", "--cells", "a"});
  for (const char* words : {"Seed 7 replaces the secret seed", "--roster roster.txt is dropped",
                            "--assignment week-1 is dropped"}) {
    CHECK_MESSAGE(contains(changed, words), changed);
  }
  again();
  CHECK(json("marks/students/ann.json")["seed"] == 7);
  CHECK(text("marks/grades.csv") == "student,total,max,a-clean-divide\nann,7.5,10,7.5\n");
  CHECK(contains(run({"mark", "--out", "new"}).errors, "remembers no submissions"));
}

TEST_CASE_FIXTURE(MarkedAgain, "added work withdraws nobody, and outlives its download") {
  hand_in("ann", adding());
  hand_in("bo", adding("oops"));
  hand_in("bo", model_answer(kSaxpy), kSaxpy);
  again({"submissions", "--cells", "a,b"});
  write_file(root / "late/bo/a-clean-divide.cu", adding());
  write_file(root / "late/bo/b-ragged-tail.cu",
             read_file(source_dir() / "cells/b-ragged-tail/stub.cu"));
  again({"--add", "late"});
  remove_all(root / "late");
  write_file(root / "late/cy/a-clean-divide.cu", adding());
  again({"--add", "late"});
  remove_all(root / "late");
  const char* all = "\nann,10,20,10,0\nbo,20,20,10,10\ncy,10,20,10,0\n";
  CHECK(text("marks/grades.csv").ends_with(all));
  CHECK(contains(again({"submissions"}), "the added work of 2 students"));
  CHECK(text("marks/grades.csv").ends_with(all));

  hand_in("bo", fails_when_hidden());
  again({"submissions"});
  CHECK(contains(text("marks/grades.csv"), "bo,17.5,20,7.5,10\ncy,"));
  again({"--forget", "add"});
  CHECK_FALSE(contains(text("marks/grades.csv"), "cy,"));
}

TEST_CASE_FIXTURE(MarkedAgain, "a folder of the first release keeps its seed, cells and work") {
  const std::filesystem::path data = source_dir() / "grader/tests/promises/data";
  copy(data / "marks", root / "marks", std::filesystem::copy_options::recursive);
  CHECK(contains(run({"mark", "--out", "marks"}).errors, "give --course"));
  course = data / "course";
  nlohmann::json manifest = json("marks/marking.json");
  manifest["marking"]["scheme"]["seed"] = {{"secret", true}, {"value", 9081726354453627189U}};
  write_file(root / "marks/marking.json", manifest.dump());
  CHECK(contains(again(), "the secret seed, --cells twice, the work of 2 students"));
  CHECK(text("marks/grades.csv") == read_file(data / "marks/grades.csv"));
  CHECK(json("marks/students/ann.json")["seed"].is_null());
  CHECK(contains(text("marks/records/ann.json"), kSecretSeed));
}

TEST_CASE_FIXTURE(MarkedAgain, "a closed pipe or stream loses nothing") {
  hand_in("ann", adding());
  mark();
  // The pipe's reader has ended before the grader starts.
  for (const char* script : {R"(exec 3> >(:); wait $!; "$@" >&3 2>&3)", R"("$@" <&- >&- 2>&-)"}) {
    remove_all(root / "quiet");
    CHECK(run_within(script, {"mark", "submissions", "--out", "quiet", "--assignment", "week-1"})
              .exit_status == 0);
    CHECK(files("quiet/students") == files("marks/students"));
    CHECK(text("quiet/grades.csv") == text("marks/grades.csv"));
    CHECK(text("quiet/.lock").empty());
  }
}

TEST_CASE_FIXTURE(MarkedAgain, "Slurm's jobs take all that the folder remembers, and any --mem") {
  hand_in("ann", adding());
  write_file(root / "late/bo/a-clean-divide.cu", fails_when_hidden());
  write_file(root / "roster.txt", "ann\nbo\ncy\n");
  write_file(root / "marks/adjustments.csv", "student,what,value\nbo,bonus,2\n");
  mark({"--seed-file", "seed.txt", "--add", "late", "--roster", "roster.txt"});
  const auto reports = files("marks/students");
  for (const char* gone : {"marks/students", "late", "submissions", "seed.txt"}) {
    remove_all(root / gone);
  }
  write_file(root / "bin/sbatch", R"(#!/bin/bash
echo "$*" >>asked
for task in 1 2; do SLURM_ARRAY_TASK_ID=$task bash "${!#}" >>log 2>&1 || exit; done
echo 1
)",
             0755);
  const auto on_slurm = [&](const char* option) {
    const ProcessResult result =
        run_within(R"(PATH=$PWD/bin:$PATH "$@")",
                   {"mark", "--out", "marks", "--slurm", "--shards", "2", "--", option});
    REQUIRE_MESSAGE(result.exit_status == 0, text("marks/slurm/log"));
  };
  on_slurm("--mem=4G");
  CHECK(files("marks/students") == reports);
  for (const auto& file : files("marks/slurm")) {
    CHECK_FALSE(contains(file.second, "--mem-per-cpu"));
    CHECK_FALSE(contains(file.second, kSecretSeed));
  }
  on_slurm("--time=5");
  CHECK(contains(text("marks/slurm/asked"), "--mem-per-cpu=1G"));
  CHECK(contains(again(), "0 distinct files to grade"));
  CHECK(files("marks/students") == reports);
}

}  // namespace workbook::testing
