// Runs each kernel of data/kernels.cu, and compares its findings with its first line.
#include <doctest/doctest.h>

#include <sstream>

#include "sim/simulator.hpp"
#include "storage/files.hpp"
#include "tests/support/paths.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::sim {
namespace {

struct Expectation {
  std::string kernel;
  std::uint32_t blocks = 0, threads = 0;
  std::string finding, words;
};

std::vector<Expectation> expectations_in(const std::string& source) {
  std::vector<Expectation> all;
  std::istringstream lines(source);
  for (std::string line, before; std::getline(lines, line); before = line) {
    if (!line.starts_with("KERNEL(")) continue;
    Expectation& expected = all.emplace_back(Expectation{line.substr(7, line.find(')') - 7)});
    std::istringstream comment(before.substr(2));
    comment >> expected.blocks >> expected.threads >> expected.finding >> std::ws;
    std::getline(comment, expected.words);
  }
  return all;
}

LaunchResult run_expectation(const ModuleSource& source, const Expectation& expected) {
  constexpr std::uint64_t kArrayBytes = 4096 * sizeof(int);
  const auto device = make_simulator();
  Launch launch{.module = device->load(source).id,
                .kernel = expected.kernel,
                .grid = {expected.blocks},
                .block = {expected.threads},
                .cooperative = expected.kernel.starts_with("cooperative"),
                .instruction_budget = 2'000'000};
  for (const std::string name : {"data", "fresh"}) {
    const DevicePointer array = device->allocate(kArrayBytes, name, sizeof(int)).value();
    if (name == "data") device->fill(array, std::byte{0}, kArrayBytes, {});
    const auto bytes = std::as_bytes(std::span(&array, 1));
    launch.arguments.emplace_back(bytes.begin(), bytes.end());
  }
  return device->launch(launch);
}

}  // namespace

TEST_CASE("each kernel draws its finding, and no other") {
  const auto path = testing::source_dir() / "grader/tests/sim/data/kernels.cu";
  const Compiled compiled = compile(
      find_toolkit(),
      {.sources = {path},
       .entry = Entry{Entry::Kind::kernel, "absurd_grid", {{"int*", "data"}, {"int*", "fresh"}}}});
  REQUIRE_MESSAGE(compiled.ok(), compiled.diagnostics);
  const std::vector<Expectation> expectations = expectations_in(read_file(path));
  REQUIRE(expectations.size() > 20);
  for (const Expectation& expected : expectations) {
    std::string kinds, text;
    for (const Finding& finding : run_expectation(compiled.modules.at(0), expected).findings) {
      kinds += finding.severity == Severity::note ? "note" : name_of(finding.kind);
      text += finding.message + " " + finding.advice;
      CHECK(finding.where.line > 0);
    }
    INFO(expected.kernel, ": ", text);
    CHECK((kinds.empty() ? "clean" : kinds) == expected.finding);
    CHECK(text.find(expected.words) != std::string::npos);
  }
}

}  // namespace workbook::sim
