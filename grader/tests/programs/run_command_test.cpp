#include <doctest/doctest.h>

#include "gpu/gpu_device.hpp"
#include "storage/files.hpp"
#include "tests/programs/program_run.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {
namespace {

std::vector<std::string> several_files(const std::vector<std::string>& more) {
  const std::string folder = "host/several_files/";
  std::vector<std::string> arguments = {folder + "main.cpp",   folder + "doubled.cu",
                                        folder + "shifted.cu", "-I",
                                        folder + "include",    "-DSHIFT=100"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

ProcessResult run_source(const std::string& source) {
  const TemporaryFolder folder;
  write_file(folder.path() / "program.cu", source);
  return run_grader({{"run", "program.cu"}, folder.path()});
}

TEST_CASE("run takes files, include paths, defines, arguments and input") {
  const ReportedRun run = run_program(several_files({"--", "--two words", "7"}), "21\n");
  CHECK(run.process.output == "--two words 142\n");
  CHECK(run.process.errors.empty());
  CHECK(run.process.exit_status == 7);
  CHECK(run.report.at("exit_status") == 7);
  CHECK(run.report.at("launches").size() == 2);
}

TEST_CASE("a file may take the address of another's device function") {
  const TemporaryFolder folder;
  write_file(folder.path() / "library.cu", "__device__ int twice(int x) { return 2 * x; }\n");
  write_file(folder.path() / "main.cu", R"(#include <cstdio>
    extern __device__ int twice(int);
    __device__ int (*chosen)(int) = twice;
    __global__ void call() { printf("%d", chosen(21)); }
    int main() { call<<<1, 1>>>(); cudaDeviceSynchronize(); })");
  const ProcessResult run = run_grader({{"run", "main.cu", "library.cu"}, folder.path()});
  INFO(run.errors);
  CHECK(run.output == "42");
}

TEST_CASE("with --json -, standard output holds only the report") {
  std::vector<std::string> arguments = several_files({"--json", "-", "--", "answer", "0"});
  arguments.insert(arguments.begin(), "run");
  const ProcessResult result = run_grader({arguments, programs_dir(), "1\n"});
  CHECK(nlohmann::json::parse(result.output).at("format") == 1);
  CHECK(result.errors == "answer 102\n");
}

TEST_CASE("--profile marks the lines that waste sectors or meet in banks") {
  const ReportedRun run = run_program({"counters/access_patterns.cu", "--profile"});
  CHECK(contains(run.process.errors, " 32.0!"));
  CHECK(contains(run.process.errors, " 992!"));
  CHECK(contains(run.process.errors, " 4.0 "));
}

TEST_CASE("a page names allocations after their variables") {
  const std::string page =
      run_grader({{"run", "bugs/vector_add_no_bounds_guard.cu", "--html", "-"}, programs_dir()})
          .output;
  CHECK(contains(page, R"({"name":"d_a","space":"global")"));
  CHECK(contains(page, R"("element":{"array":"d_a")"));
}

TEST_CASE("event times are labelled") {
  CHECK(contains(run_program({"conformance/streams_events.cu"}).process.errors, "are estimates"));
}

TEST_CASE("a compile error gives 1, a missing call 3, and a missing file 2") {
  const ProcessResult broken = run_source("int main() { return nothing; }\n");
  CHECK(broken.exit_status == 1);
  CHECK(contains(broken.errors, "program.cu"));
  const ProcessResult missing = run_source("int main() { cudaIpcCloseMemHandle(0); }\n");
  CHECK(missing.exit_status == 3);
  CHECK(contains(missing.errors, "cudaIpcCloseMemHandle"));
  CHECK_FALSE(contains(missing.errors, "undefined reference"));
  CHECK(run_grader({{"run", "absent.cu"}}).exit_status == 2);
}

TEST_CASE("run --device gpu runs natively" * doctest::test_suite("gpu")) {
  REQUIRE(gpu::probe().problem == "");
  const ReportedRun run =
      run_program(several_files({"--device", "gpu", "--", "it is", "5"}), "21\n");
  CHECK(run.process.output == "it is 142\n");
  CHECK(contains(run.process.errors, "On the GPU, bounds"));
  CHECK(run.process.exit_status == 5);
}

}  // namespace
}  // namespace workbook::testing
