#include <doctest/doctest.h>
#include <fmt/core.h>

#include <csignal>

#include "classroom/submissions/archive.hpp"
#include "process/child.hpp"
#include "process/sandbox.hpp"
#include "tests/marking/small_class.hpp"
#include "tests/support/paths.hpp"
#include "toolchain/host_compiler.hpp"

namespace workbook::testing {

TEST_CASE_FIXTURE(SmallClass, "a class gets marks, reports and a list of what needs attention") {
  hand_in("ann", adding());
  hand_in("bo", adding());
  hand_in("=cmd<b>", model_answer(kAdd));
  hand_in("di", adding("<script>oops"));
  hand_in("ed", unsupported_answer());
  hand_in("flo/new", adding());
  hand_in("flo/old", adding("oops"));
  hand_in("gus", "// Not done.", "notes");
  hand_in("hal", fails_when_hidden());
  write_file(submissions / "hal/cells" / kAdd / "hidden.yaml", "format: 1\ncases: []\n");

  CHECK(contains(mark().errors, "8 students: 5 distinct files to grade"));
  CHECK(text("marks/grades.csv") ==
        "student,total,max,a-clean-divide,week-1\n'=cmd<b>,20,20,20,20\nann,20,20,20,20\n"
        "bo,20,20,20,20\ndi,0,20,0,0\ned,,20,,\nflo,,20,,\ngus,0,20,0,0\nhal,15,20,15,15\n");
  const std::string attention = text("marks/attention.csv");
  for (const char* row : {"ed,a-clean-divide,unsupported", "flo,a-clean-divide,ambiguous",
                          "gus,a-clean-divide,missing", "'=cmd<b>,a-clean-divide,model-answer",
                          "ann,a-clean-divide,identical,The same as that of bo."}) {
    CHECK_MESSAGE(contains(attention, row), attention);
  }
  const nlohmann::json cell = json("marks/students/ann.json")["cells"][0];
  CHECK(cell["verdict"] == "pass");
  CHECK(cell["mark"] == 20);
  CHECK(json("marks/students/ed.json")["cells"][0]["mark"].is_null());

  const std::string page = text("marks/index.html");
  CHECK(contains(page, "Small &lt;course&gt;: week-1"));
  CHECK(contains(page, R"(<a href="students/%3Dcmd%3Cb%3E.html">=cmd&lt;b&gt;</a>)"));
  CHECK(contains(page, "3 passed, 1 failed, 1 did not compile, 1 not started, 2 blank"));
  CHECK(contains(page, "<b>1</b> <span>out-of-bounds</span>"));
  CHECK_FALSE(contains(text("marks/students/di.html"), "<script>oops"));
  CHECK(contains(text("marks/students/gus.html"), "has no file named"));

  mark({"--jobs", "1"}, "again");
  CHECK(files("again/students") == files("marks/students"));
  CHECK(text("again/index.html") == page);
}

TEST_CASE_FIXTURE(SmallClass, "students see neither a hidden case nor the secret seed") {
  hand_in("ann", fails_when_hidden());
  hand_in("bo", adding("c[i] = a[i];"));
  const ProcessResult result = mark({"--seed-file", "seed.txt"});
  auto shown = files("marks/students");
  shown["terminal"] = result.output + result.errors;
  shown["class page"] = text("marks/index.html");
  for (const auto& file : shown) {
    CAPTURE(file.first);
    for (const char* secret : {kSecretSeed, kHiddenName, "n is 77847", "77847 elements"}) {
      CHECK_FALSE(contains(file.second, secret));
    }
  }
  const nlohmann::json hidden = json("marks/students/ann.json")["cells"][0]["cases"].back();
  CHECK(hidden["verdict"] == "fail");
  CHECK(hidden["findings"][0]["kind"] == "out-of-bounds");
  CHECK(contains(shown["ann.html"], "out-of-bounds in a hidden case"));

  const ProcessResult replayed =
      run({"check", "--replay", "marks/students/ann.json", "--html", "appeal.html"});
  CHECK_FALSE(contains(text("appeal.html"), kHiddenName));
  CHECK_MESSAGE(contains(replayed.output, "Repeated"), replayed.output, replayed.errors);
  CHECK(contains(replayed.output, kHiddenSize));
  CHECK_FALSE(contains(replayed.output, kSecretSeed));
  write_file(root / "alone.json", shown["bo.json"]);
  CHECK(contains(run({"check", "--replay", "alone.json"}).errors, "--seed-file"));
  const ProcessResult alone = run({"check", "a", "--replay", "alone.json", "--seed-file",
                                   "seed.txt", "--file", submissions / "bo/a-clean-divide.cu"});
  CHECK(contains(alone.output, "Repeated"));
}

TEST_CASE_FIXTURE(SmallClass, "a re-mark keeps what was, lists what changed, and keeps overrides") {
  hand_in("ann", fails_when_hidden());
  hand_in("bo", unsupported_answer());
  hand_in("cy", model_answer(kAdd));
  mark();
  const std::string first = text("marks/students/ann.json");
  write_file(
      root / "marks/overrides.csv",
      "\xEF\xBB\xBFStudent;Cell;Points;Reason\r\nbo;a-clean-divide;12,5;\"by hand; fine\"\r\n");
  hand_in("ann", adding());
  remove_all(submissions / "cy");

  const ProcessResult second = mark();
  CHECK(contains(second.errors, "1 distinct file to grade, 1 graded already"));
  CHECK(contains(second.output, "ann, a-clean-divide: 15 -> 20 (the submission changed)"));
  CHECK(contains(second.output, "bo, a-clean-divide: blank -> 12.5 (override: by hand; fine)"));
  CHECK(contains(second.output, "cy, a-clean-divide: 20 -> not marked"));
  CHECK(text("marks/history/ann/1.json") == first);
  CHECK(exists(root / "marks/history/cy/1.json"));

  CHECK_FALSE(contains(mark().output, "Marks that changed"));
  CHECK(text("marks/grades.csv").ends_with("\nann,20,20,20,20\nbo,12.5,20,12.5,12.5\n"));
  CHECK(contains(text("marks/changes.csv"), "ann,a-clean-divide,15,20,the submission changed"));
  CHECK(contains(run({"check", "--replay", "marks/history/ann/1.json"}).output, "Repeated"));
  CHECK(contains(run({"check", "--replay", "marks/students/bo.json"}).output, "Repeated"));

  remove(course / "cells" / kAdd / "hidden.yaml");
  const ProcessResult differs = run({"check", "--replay", "marks/history/ann/1.json"});
  CHECK(differs.exit_status == 2);
  CHECK(contains(differs.output, "a-clean-divide has changed since"));
  CHECK(contains(differs.output, "was fail, 15/20; is pass, 20/20"));
}

TEST_CASE_FIXTURE(SmallClass, "a kill half-way loses nothing") {
  constexpr int kStudents = 5;
  for (int i = 0; i < kStudents; ++i) {
    hand_in(fmt::format("s{}", i), adding(fmt::format("c[i] = a[i] + b[i] * {};", i)));
  }
  GraderRun marking =
      command({"mark", "submissions", "--out", "marks", "--assignment", "week-1", "--jobs", "1"});
  marking.environment["WORKBOOK_CACHE"] = root / "cold";  // So that there is time to kill it.
  Child first(grader_request(marking));
  while (!exists(root / "marks/students/s1.json") && !first.ended(std::chrono::milliseconds(5))) {
  }
  first.kill();
  REQUIRE(first.wait().signal == SIGKILL);
  const auto written = last_write_time(root / "marks/students/s0.json");
  const std::size_t kept = files("marks/results").size();
  REQUIRE(kept >= 2);
  REQUIRE(kept < kStudents);

  CHECK(contains(run_grader(marking).errors, fmt::format("to grade, {} graded already", kept)));
  CHECK(last_write_time(root / "marks/students/s0.json") == written);
  CHECK_FALSE(exists(root / "marks/history"));
  marking.arguments[3] = "whole";
  run_grader(marking);
  CHECK(files("marks/students") == files("whole/students"));
  CHECK(text("marks/grades.csv") == text("whole/grades.csv"));
}

TEST_CASE_FIXTURE(SmallClass, "a failure of the machine leaves a blank, and is tried again") {
  hand_in("ann", adding());
  const GraderRun marking = command({"mark", "submissions", "--out", "marks", "--cells", "a"});
  write_file(root / "marks/results", "a file where the folder belongs");
  CHECK(run_grader(marking).exit_status == 1);
  remove(root / "marks/results");
  CHECK(text("marks/grades.csv") == "student,total,max,a-clean-divide\nann,,10,\n");
  CHECK(contains(text("marks/attention.csv"), "ann,a-clean-divide,machine-failure"));
  CHECK(contains(run_grader(marking).output, "blank -> 10 (the machine failed last time)"));
}

TEST_CASE_FIXTURE(SmallClass, "results that the compiler's own folders would expose are refused" *
                                  doctest::skip(sandbox_kind() != SandboxKind::landlock)) {
  hand_in("ann", adding());
  create_directories(root / "tools/bin");
  create_directories(root / "tools/lib");
  create_symlink(find_host_compiler(), root / "tools/bin/g++");
  GraderRun marking = command({"mark", "submissions", "--out", "tools/lib/marks", "--cells", "a"});
  marking.environment["CUDAHOSTCXX"] = root / "tools/bin/g++";
  const ProcessResult refused = run_grader(marking);
  CHECK(refused.exit_status == 2);
  CHECK(contains(refused.errors, "submissions could read"));
}

TEST_CASE_FIXTURE(SmallClass, "shards merge into the marks of one run") {
  hand_in("ann", adding());
  hand_in("bo", adding());
  hand_in("cy", fails_when_hidden());
  mark();
  mark({"--shard", "1/2"}, "one");
  CHECK(contains(run({"merge", "one", "--out", "merged"}).errors, "shard 2/2 is missing"));
  mark({"--shard", "2/2", "--seed", "2"}, "two");
  CHECK(contains(run({"merge", "one", "two", "--out", "merged"}).errors, "other cells, seed"));
  mark({"--shard", "2/2", "--forget", "seed"}, "two");
  CHECK(contains(run({"merge", "one", "two", "--out", "one"}).errors, "an --out of its own"));
  REQUIRE(run({"merge", "two", "one", "--out", "merged"}).exit_status == 0);
  CHECK(files("merged/students") == files("marks/students"));
  for (const std::string file : {"/grades.csv", "/attention.csv", "/index.html"}) {
    CHECK(text("merged" + file) == text("marks" + file));
  }
  CHECK(contains(run({"check", "--replay", "merged/students/bo.json"}).output, "Repeated"));
}

TEST_CASE_FIXTURE(SmallClass, "a Canvas download gives an import, with a column an assignment") {
  write_file(root / "canvas.zip",
             classroom::zip_of({{"leeann_11_901_a-clean-divide-1.cu", adding()},
                                {"leeann_11_902_b-ragged-tail.cu", model_answer(kSaxpy)},
                                {"ngbo_LATE_12_903_A-Clean-Divide.cu", fails_when_hidden()}}));
  REQUIRE(run({"mark", "canvas.zip", "--out", "marks"}).exit_status == 0);
  CHECK(text("marks/canvas-import.csv") ==
        "Student,ID,Section,week-1,week-2\nPoints "
        "Possible,,,20,10\nleeann,11,,20,10\nngbo,12,,15,0\n");
  CHECK(contains(text("marks/attention.csv"), "ngbo_12,,late"));
}

TEST_CASE_FIXTURE(SmallClass, "a Moodle worksheet is filled in") {
  hand_in("Ann Lee_7_assignsubmission_file", fails_when_hidden());
  write_file(root / "sheet.csv",
             "Identifier,Full name,Status,Grade,Maximum Grade,Last modified\n"
             "Participant 7,Ann Lee,Submitted,,100.00,-\n");
  mark({"--worksheet", "sheet.csv"});
  CHECK(text("marks/moodle-import.csv")
            .ends_with("Participant 7,Ann Lee,Submitted,75.00,100.00,-\n"));
}

TEST_CASE_FIXTURE(SmallClass, "a submission cannot include the model answer or another's") {
  const TemporaryFolder plain;  // An #include cannot hold every name.
  submissions = plain.path();
  hand_in("ann", adding());
  hand_in("bo", fmt::format("#include \"{}/ann/{}.cu\"\n", submissions.string(), kAdd));
  hand_in("cy", fmt::format("#include \"{}/solutions/{}.cu\"\n", source_dir().string(), kAdd));
  mark({"--no-sandbox"}, "open");
  CHECK(text("open/grades.csv").ends_with("bo,20,20,20,20\ncy,20,20,20,20\n"));
  mark();
  CHECK(text("marks/grades.csv").ends_with("ann,20,20,20,20\nbo,0,20,0,0\ncy,0,20,0,0\n"));
}

TEST_CASE_FIXTURE(SmallClass, "mark refuses what would give marks that cannot be defended") {
  hand_in("ann", adding());
  const auto refusal = [&](const GraderRun& marking) {
    const ProcessResult result = run_grader(marking);
    CHECK(result.exit_status == 2);
    return result.errors;
  };
  const GraderRun usual = command({"mark", "submissions", "--out", "marks", "--cells", "a"});
  GraderRun open = usual;
  open.environment["WORKBOOK_SANDBOX"] = "none";
  CHECK(contains(refusal(open), "--no-sandbox"));
  CHECK(contains(refusal(command({"mark", ".", "--out", "marks"})), "among the submissions"));
  CHECK(contains(refusal(command({"mark", "submissions", "--out", "x", "--shard", "3/2"})), "I/N"));

  write_file(root / "marks/overrides.csv", "student,cell,points,reason\nanne,a,5,\n");
  CHECK(contains(refusal(usual), "overrides.csv:2: no student is named \"anne\""));
  write_file(root / "marks/marking.json", R"({"format": 2})");
  CHECK(contains(refusal(usual), "newer grader"));
  remove(root / "marks/marking.json");

  write_file(course / "cells/course.yaml", text("course/cells/course.yaml") + "cuda: \"11.8\"\n");
  CHECK(contains(refusal(usual), "this course marks with CUDA 11.8"));
  CHECK(contains(mark({"--any-cuda"}, "other").output, "Marked 1 student"));
}

}  // namespace workbook::testing
