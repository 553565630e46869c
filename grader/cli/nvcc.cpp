// `grader nvcc`: stands in for nvcc in a Makefile or a CMake project.
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "report/program_report.hpp"
#include "storage/environment.hpp"
#include "storage/error.hpp"
#include "toolchain/nvcc/stand_in_nvcc.hpp"
#include "toolchain/nvcc/stand_in_toolkit.hpp"

namespace workbook::cli {
namespace {

int run_as_nvcc(const Arguments& arguments) {
  // A script of this name on the PATH must not be taken for the real one.
  if (!environment_value(kSeekingNvccVariable).empty()) throw Error("this is not NVIDIA's nvcc");
  const Toolkit toolkit = find_toolkit();
  const std::vector<std::string> words = arguments.list("ARGS");
  if (words == std::vector<std::string>{"--print-toolkit"}) {
    show(stand_in_toolkit(toolkit).string() + "\n");
    return kExitPassed;
  }
  NvccOutcome outcome = stand_in_for_nvcc(toolkit, words);
  // The tools' own words come whole, since build systems read them. Ours only add to them.
  show(outcome.report.output, stderr);
  ProgramResult added;
  for (Finding& finding : outcome.report.findings) {
    if (!finding.advice.empty() || outcome.report.output.find(finding.message) == std::string::npos)
      added.run.findings.push_back(std::move(finding));
  }
  added.run.remarks = std::move(outcome.remarks);
  show(report::program_text(added, false, style_of(stderr)), stderr);
  return outcome.exit_status;
}

}  // namespace

Command nvcc_command() {
  using Count = Option::Count;
  return {
      .name = "nvcc",
      .summary = "Stand in for nvcc, and build programs that run under the checks",
      .options = {{"ARGS", Count::many, "FILE", "nvcc's flags and files"},
                  {"--print-toolkit", Count::flag, "",
                   "Print a folder that stands in for CUDA's, with this command as bin/nvcc"}},
      .examples = {"grader nvcc -O3 -arch=sm_80 saxpy.cu -o saxpy", "make NVCC='grader nvcc'",
                   "cmake -B build -DCMAKE_CUDA_COMPILER=$(grader nvcc --print-toolkit)/bin/nvcc"},
      .run = run_as_nvcc};
}

}  // namespace workbook::cli
