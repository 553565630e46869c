#include <doctest/doctest.h>

#include <cstring>

#include "process/sandbox.hpp"
#include "runtime/server/host_run.hpp"
#include "sim/simulator.hpp"
#include "tests/programs/program_run.hpp"
#include "tests/support/run_grader.hpp"
#include "tests/support/sandboxes.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

constexpr const char* kScenarios = "host/scenarios.cu";
constexpr const char* kTextureScenarios = "host/texture_scenarios.cu";
constexpr const char* kEntry = "host/entry.cu";

ReportedRun run_scenario(const std::string& name, const char* file = kScenarios) {
  return run_program({file, "--time-limit", "1", "--instructions", "100000", "--", name});
}

void check_marked_scenarios(const char* file) {
  for (const auto& [line, mark] : marked_lines(file, "// <- ")) {
    const std::vector<std::string> words = split_words(mark);
    const std::string expected = split(mark, '"').at(1);
    const bool is_note = words.at(1) == "note";
    const ReportedRun run = run_scenario(words[0], file);
    INFO(words[0], "\n", run.process.errors);
    CHECK(run.process.exit_status == (is_note ? 0 : 1));
    CHECK(run.process.output == "started\n");
    CHECK(run.findings("error").size() == (is_note ? 0 : 1));
    bool is_named = false;
    for (const nlohmann::json& finding : run.findings(is_note ? "note" : "error")) {
      if (finding.value("line", 0) != line && finding.value("other_line", 0) != line) continue;
      is_named = (is_note || finding.at("kind") == words[1]) && contains(finding.dump(), expected);
    }
    CHECK(is_named);
  }
}

TEST_CASE("each host-side bug draws its finding, at its line") {
  check_marked_scenarios(kScenarios);
}

TEST_CASE("each mistake with a texture or a surface draws its finding, at its line") {
  check_marked_scenarios(kTextureScenarios);
}

TEST_CASE("right use of a texture draws no finding, and can be profiled") {
  const ReportedRun run = run_program({kTextureScenarios, "--profile", "--", "right"});
  CHECK(run.process.output == "started\n60\n61\n15\n3204\n35\ntimed\n");
  CHECK(run.report.at("findings").empty());
  CHECK(run.report.at("launches").at(1).at("global_load_elements") == 32);
}

TEST_CASE("right host code that looks like a bug draws no finding") {
  for (const std::string name :
       {"untouched_bytes", "both_read", "files_in_the_other_half", "waited_by_event",
        "pointer_kept_in_managed", "regrown_heap_block", "arrays_filled_exactly",
        "atomics_on_both_sides", "written_in_every_way", "sizes_that_are_meant", "real_waits",
        "registered_in_halves", "host_sets_polled_flag"}) {
    const ReportedRun run = run_scenario(name);
    INFO(name);
    CHECK(run.report.at("findings").empty());
    CHECK(run.process.exit_status == 0);
  }
}

TEST_CASE("consulting the -G build repeats nothing that the program can see") {
  const ReportedRun run = run_scenario("early_return");
  CHECK(run.process.output == "started\nonce\n40\n");
  CHECK(run.findings("note").at(0).at("kind") == "barrier");
  CHECK(run.report.at("launches").size() == 1);
  CHECK(run.process.exit_status == 0);
}

TEST_CASE("--schedule chooses the order") {
  CHECK(run_scenario("first_block").process.output == "started\n0\n");
  CHECK(run_program({kScenarios, "--schedule", "1", "--", "first_block"}).process.output ==
        "started\n3\n");
}

TEST_CASE("a program is named after its first file") {
  CHECK(run_scenario("failed_assert").process.errors.starts_with("scenarios: host/scenarios.cu:"));
}

TEST_CASE("a program that writes to the grader's socket is stopped") {
  const ReportedRun run = run_scenario("garbage");
  CHECK(contains(run.process.errors, "makes no sense"));
  CHECK(run.process.exit_status == 1);
}

template <typename T>
Bytes bytes_from(const T& value) {
  Bytes bytes(sizeof value);
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

struct EntryRun {
  HostOutcome outcome;
  Bytes device_array = Bytes(16);
};

EntryRun run_test_entry(int mode, bool sandboxed) {
  const Entry entry{
      Entry::Kind::host, "solve", {{"int*", "host"}, {"int*", "device"}, {"int", "mode"}}};
  const Compiled program =
      compile(find_toolkit(), {.sources = {programs_dir() / kEntry}, .entry = entry});
  REQUIRE(program.ok());
  const auto device = sim::make_simulator();
  const DevicePointer array = device->allocate(16, "device", 4).value();
  EntryRun run{run_host_code(*device, program,
                             {.entry_arguments = {{Bytes(8), bytes_from(array), bytes_from(mode)}},
                              .host_arrays = {{0, bytes_from(std::array{1, 2, 3, 4}), "host"}},
                              .sandboxed = sandboxed,
                              .time_limit = std::chrono::seconds(1),
                              .launch_record_limit = 50})};
  device->read(run.device_array, array, {});
  return run;
}

void check_entry_results(bool sandboxed) {
  const EntryRun run = run_test_entry(0, sandboxed);
  CHECK_FALSE(has_error(run.outcome.findings));
  CHECK(run.device_array == bytes_from(std::array{2, 3, 4, 5}));
  CHECK(run.outcome.host_arrays == std::vector<Bytes>{bytes_from(std::array{-1, 2, 3, 4})});
  CHECK(run.outcome.output == "mode 0\ncopied\n");
  CHECK(run.outcome.leaked_allocations == 1);
  CHECK(contains(run.outcome.findings.at(0).message, "leak: staged"));
}

TEST_CASE("an entry gets its arguments, and its results come back") { check_entry_results(false); }

TEST_IN_EACH_SANDBOX("a confined entry gets its arguments, and its results come back") {
  check_entry_results(true);
}

TEST_CASE("an entry that misbehaves draws a finding at its line") {
  for (const auto& [line, mark] : marked_lines(kEntry, "// <- ")) {
    const std::vector<std::string> words = split_words(mark);
    const bool sandboxed = available_sandbox().kind != SandboxKind::none;
    const Finding finding = run_test_entry(std::stoi(words[0]), sandboxed).outcome.findings.at(0);
    INFO(words[0], ": ", finding.message);
    CHECK(name_of(finding.kind) == words.at(1));
    CHECK(finding.where.line == line);
  }
}

}  // namespace
}  // namespace workbook::testing
