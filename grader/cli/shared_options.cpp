#include "cli/shared_options.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "estimate/cards.hpp"
#include "storage/environment.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::cli {
namespace {

Option value_option(const char* name, const char* value, const char* help) {
  return {.name = name, .value = value, .help = help};
}

}  // namespace

Option course_option() {
  return value_option("--course", "DIR", "The course's folder, if not the one you are in");
}

Option assignment_option() {
  return value_option("--assignment", "NAME", "Only the cells of this assignment");
}

Option case_option() {
  return value_option("--case", "NAME", "Run only this case, and show what it prints");
}

Option device_option() {
  return value_option("--device", "sim|gpu|both", "Where kernels run (default: sim)");
}

Option seed_option() {
  return value_option("--seed", "N", "Chooses the random sizes and inputs (default: 1)");
}

Option json_option() {
  return value_option("--json", "FILE", "Write the report as JSON (- is standard output)");
}

Option html_option() { return value_option("--html", "FILE", "Write the report as a web page"); }

Option junit_option() { return value_option("--junit", "FILE", "Write the report as JUnit XML"); }

Course open_course(const Arguments& arguments) {
  if (const auto typed = arguments.text("--course")) return load_course(*typed);
  const std::string set = environment_value("WORKBOOK_COURSE");
  return set.empty() ? load_course() : load_course(set);
}

Devices chosen_devices(const Arguments& arguments) {
  const std::string typed = arguments.text("--device").value_or("sim");
  if (typed == "sim") return Devices::sim;
  if (typed == "gpu") return Devices::gpu;
  if (typed == "both") return Devices::both;
  throw Error(fmt::format("--device takes sim, gpu or both, not \"{}\"", typed));
}

Backends chosen_backends(const Arguments& arguments) {
  return make_backends(chosen_devices(arguments));
}

Option card_option() {
  return {"--card", Option::Count::one, "CARD",
          "Estimate for h100 (default), h200, or a card's file"};
}

Option assembly_option() {
  return {"--assembly", Option::Count::flag, "", "Profile, and list each line's PTX and SASS"};
}

Card chosen_card(const Arguments& arguments) {
  return estimate::load_card(arguments.text("--card").value_or(estimate::kUsualCard));
}

bool wants_profile(const Arguments& arguments) {
  return arguments.has("--profile") || arguments.has("--assembly");
}

std::uint64_t chosen_seed(const Arguments& arguments) {
  return arguments.number("--seed").value_or(1);
}

bool report_takes_standard_output(const Arguments& arguments) {
  int takers = 0;
  for (const char* option : {"--json", "--html", "--junit"}) {
    if (arguments.text(option) == "-") ++takers;
  }
  if (takers > 1) throw Error("only one of --json, --html and --junit can be - (standard output)");
  return takers == 1;
}

void write_report(const Arguments& arguments, const std::string& option, std::string_view content) {
  const std::string file = arguments.text(option).value_or("");
  if (file.empty()) throw Error(fmt::format("{} needs the name of a file, or -", option));
  if (file != "-") {
    write_file(std::filesystem::absolute(file), content);
  } else if (std::fwrite(content.data(), 1, content.size(), stdout) != content.size() ||
             std::fflush(stdout) != 0) {
    throw Error("cannot write the report to standard output");
  }
}

}  // namespace workbook::cli
