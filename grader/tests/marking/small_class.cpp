#include "tests/marking/small_class.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/paths.hpp"

namespace workbook::testing {

std::string adding(const std::string& body) {
  return "__global__ void vector_add(const float* a, const float* b, float* c, int n) {\n"
         "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
         body + "\n}\n";
}

std::string model_answer(const std::string& cell) {
  return read_file(source_dir() / "solutions" / (cell + ".cu"));
}

std::string fails_when_hidden() {
  return "#include <cstdio>\n" + adding(R"(if (n > 70000 && i == 0) printf("n is %d\n", n);)"
                                        "\n  c[n > 70000 ? i + 1 : i] = a[i] + b[i];");
}

std::string unsupported_answer() {
  return adding(
      R"(c[i] = a[i] + b[i]; asm volatile("sured.b.add.1d.u32.trap [%0, {0}], 1;" ::"l"(a));)");
}

SmallClass::SmallClass() {
  // So that a job which runs as a user of its own can reach a package's runtime.
  permissions(temporary.path(), std::filesystem::perms(0755));
  write_file(course / "cells/course.yaml",
             fmt::format("format: 1\ntitle: Small <course>\nassignments:\n"
                         "  - {{name: week-1, cells: {{{}: 20}}}}\n"
                         "  - {{name: week-2, cells: [{}]}}\n",
                         kAdd, kSaxpy));
  // The cell as it was first released, so that marks here do not follow the stock cell's cases.
  copy(source_dir() / "grader/tests/marking/data" / kAdd, course / "cells" / kAdd);
  write_file(course / "solutions" / (std::string(kAdd) + ".cu"), model_answer(kAdd));
  write_file(course / "cells" / kAdd / "hidden.yaml",
             fmt::format("format: 1\ncases:\n  - {{name: {}, n: {}, block_size: 77, weight: 2}}\n",
                         kHiddenName, kHiddenSize));
  write_file(root / "seed.txt", std::string(kSecretSeed) + "\r\n");
}

void SmallClass::hand_in(const std::string& student, const std::string& source,
                         const std::string& cell) const {
  write_file(submissions / student / (cell + ".cu"), source);
}

GraderRun SmallClass::command(std::vector<std::string> arguments) const {
  return {.arguments = std::move(arguments),
          .directory = root,
          .environment = {{"WORKBOOK_COURSE", course.string()}}};
}

ProcessResult SmallClass::run(std::vector<std::string> arguments) const {
  return run_grader(command(std::move(arguments)));
}

ProcessResult SmallClass::mark(const std::vector<std::string>& more, const std::string& out) const {
  std::vector<std::string> arguments{"mark", submissions, "--out", out, "--assignment", "week-1"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  ProcessResult result = run(arguments);
  INFO(result.output, result.errors);
  REQUIRE(result.exit_status == 0);
  return result;
}

nlohmann::json SmallClass::json(const std::filesystem::path& file) const {
  return nlohmann::json::parse(text(file));
}

std::map<std::string, std::string> SmallClass::files(const std::filesystem::path& folder) const {
  std::map<std::string, std::string> all;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
    if (!entry.is_regular_file() || entry.path().filename().string().starts_with(".draft"))
      continue;
    all[entry.path().lexically_relative(root / folder)] = read_file(entry);
  }
  return all;
}

}  // namespace workbook::testing
