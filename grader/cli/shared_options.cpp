#include "cli/shared_options.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"

namespace workbook::cli {
namespace {

bool holds_course(const std::filesystem::path& folder) {
  std::error_code ignored;
  const auto has = [&](const char* name) { return exists(folder / name, ignored); };
  return has("cells/course.yaml") || has("cells/course.yml") || (has("cells") && has("exercises"));
}

std::filesystem::path named_course(const std::filesystem::path& folder, std::string_view named_by) {
  std::error_code ignored;
  if (!is_directory(folder / "cells", ignored)) {
    throw Error(fmt::format(
        "{} names {}, which {}", named_by, folder.string(),
        exists(folder, ignored) ? "is not a course: it has no cells/ folder" : "does not exist"));
  }
  return canonical(folder);
}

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

std::filesystem::path course_folder(const Arguments& arguments) {
  if (const auto typed = arguments.text("--course")) return named_course(*typed, "--course");
  if (const char* set = std::getenv("WORKBOOK_COURSE"); set != nullptr && *set != '\0') {
    return named_course(set, "WORKBOOK_COURSE");
  }
  for (auto folder = std::filesystem::current_path();; folder = folder.parent_path()) {
    if (holds_course(folder)) return folder;
    if (!folder.has_relative_path()) break;
  }
  const std::filesystem::path prefix = running_program().parent_path().parent_path();
  for (const auto& folder : {prefix, prefix / "share/cuda-workbook"}) {
    if (holds_course(folder)) return folder;
  }
  throw Error("there is no course here: go to a folder that holds cells/, or give --course DIR");
}

std::vector<DeviceKind> chosen_devices(const Arguments& arguments) {
  const std::string typed = arguments.text("--device").value_or("sim");
  if (typed == "sim") return {DeviceKind::sim};
  if (typed == "gpu") return {DeviceKind::gpu};
  if (typed == "both") return {DeviceKind::sim, DeviceKind::gpu};
  throw Error(fmt::format("--device takes sim, gpu or both, not \"{}\"", typed));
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
