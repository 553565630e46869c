// grader measure-card: writes this machine's GPU as a file for --card.
#include <fmt/core.h>

#include "backends/gpu_backend.hpp"
#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "estimate/cards.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/shell.hpp"

namespace workbook::cli {
namespace {

int run_measure_card(const Arguments& arguments) {
  const std::string file = arguments.text("FILE").value();
  if (std::filesystem::exists(file)) throw Error(file + " exists already: name a new file");
  const Toolkit toolkit = find_toolkit();
  if (const auto problem = GpuBackend().problem(toolkit.version)) {
    throw Error("nothing can be measured here: " + *problem);
  }
  write_file(file, estimate::measure_card(toolkit));
  show(fmt::format("Measured {}. Estimate for it with --profile --card {}\n",
                   estimate::load_card(std::filesystem::absolute(file)).title, shell_quoted(file)),
       stdout);
  return kExitPassed;
}

}  // namespace

Command measure_card_command() {
  return {.name = "measure-card",
          .summary = "Measure this machine's GPU, for estimates",
          .options = {{"FILE", Option::Count::one, "", "The card's file, to be written", true}},
          .examples = {"grader measure-card lab-gpu.yaml"},
          .run = run_measure_card};
}

}  // namespace workbook::cli
