#include <doctest/doctest.h>

#include "storage/error.hpp"
#include "storage/files.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook {

TEST_CASE("an installed grader can be moved, and starts a workbook that grades") {
  const TemporaryFolder folder;
  const std::filesystem::path& home = folder.path();
  const std::filesystem::path workbook = home / "my workbook";
  const auto run = [&](const std::vector<std::string>& arguments) {
    ProcessRequest request = testing::grader_request({.directory = home});
    request.arguments = arguments;
    return run_process(request);
  };
  const std::filesystem::path build = testing::grader_program().parent_path();
  REQUIRE(run({"cmake", "--install", build, "--prefix", home / "first"}).exit_status == 0);
  std::filesystem::rename(home / "first", home / "it's moved");
  const std::filesystem::path grader = home / "it's moved/bin/grader";
  CHECK(exists(home / "it's moved/lib/cuda-workbook/gpu-worker"));
  CHECK(exists(home / "it's moved/lib/cuda-workbook/dwarf-reader"));

  CHECK(testing::contains(run({"ldd", grader}).output, "lib/cuda-workbook/libraries/libfmt"));

  const ProcessResult made = run({grader, "init", workbook});
  INFO(made.errors);
  REQUIRE(made.exit_status == kExitPassed);
  const std::filesystem::path exercise = workbook / "exercises/b-ragged-tail.cu";
  CHECK(read_file(exercise) == read_file(testing::source_dir() / "cells/b-ragged-tail/stub.cu"));
  CHECK(run({workbook / "grade", "check", "b"}).exit_status == kExitFailed);
  CHECK(exists(workbook / "build/editor/compile_flags.txt"));

  write_file(exercise, read_file(workbook / "solutions/b-ragged-tail.cu"));
  CHECK(run({grader, "init", workbook}).exit_status == kExitPassed);
  CHECK(run({workbook / "grade", "check", "b"}).exit_status == kExitPassed);

  write_file(home / "handout/cells/course.yaml", "format: 1\n");
  CHECK(run({grader, "init", home / "handout"}).exit_status == kExitError);
  CHECK_FALSE(exists(home / "handout/grade"));
}

TEST_CASE("a handout carries the build until it is told not to" * doctest::test_suite("slow")) {
  const TemporaryFolder folder;
  const std::filesystem::path students = folder.path() / "the students";
  const auto handout = [&](const std::vector<std::string>& flags) {
    std::vector<std::string> words = {"handout", students,   "--cells",
                                      "b",       "--course", testing::source_dir()};
    words.insert(words.end(), flags.begin(), flags.end());
    return testing::run_grader({.arguments = words}).exit_status;
  };
  REQUIRE(handout({"--with-build"}) == kExitPassed);
  REQUIRE(handout({}) == kExitPassed);
  CHECK(exists(students / ".grader/carried/lib/cuda-workbook/licences/fmtlib.txt"));

  ProcessRequest request = testing::grader_request({.directory = students});
  request.arguments = {students / "grade", "check", "b", "--file",
                       testing::source_dir() / "solutions/b-ragged-tail.cu"};
  const ProcessResult checked = run_process(request);
  CHECK_MESSAGE(checked.exit_status == kExitPassed, checked.errors);
  CHECK(exists(students / "build/editor/compile_flags.txt"));
  CHECK_FALSE(exists(students / ".grader/source/build"));

  CHECK(handout({"--with-build", "--no-build"}) == kExitError);
  REQUIRE(handout({"--no-build"}) == kExitPassed);
  CHECK_FALSE(exists(students / ".grader"));
  CHECK(exists(students / "CMakeLists.txt"));
}

TEST_CASE("without g++, the grader says how to get one without root") {
  const TemporaryFolder empty;
  ProcessRequest request = testing::grader_request({.arguments = {"doctor"}});
  request.environment["PATH"] = empty.path();
  const ProcessResult run = run_process(request);
  CHECK(run.exit_status == kExitError);
  CHECK_MESSAGE(testing::contains(run.output, "-c conda-forge gxx=12 binutils\n"), run.output);
}

}  // namespace workbook
