// Estimates and listings, in the terminal and in the JSON.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "report/json.hpp"
#include "report/profile_summary.hpp"
#include "report/program_report.hpp"
#include "report/terminal/estimate_text.hpp"
#include "report/terminal/layout.hpp"
#include "tests/support/estimated_cell.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

/// Wherever the lines are broken.
void check_says(const std::string& text, std::initializer_list<const char*> phrases) {
  const std::string words = join(split_words(text), " ");
  for (const std::string phrase : phrases) CHECK_MESSAGE(contains(words, phrase), phrase, text);
}

TEST_CASE("a cell's profile gives the estimate beside the model answer's, and its reasons") {
  const std::string text = cell_profile_text(estimated_cell(), false, {});
  check_says(text,
             {"Estimated on the H100 at the benchmark size: n = 16777216",
              "Your answer 200 us, 4.00 times the model answer's time", "Model answer 50.0 us",
              "scale<<<4096, (32, 8)>>>", "Limited by the bandwidth of device memory",
              "38% in theory, limited by registers", "72 a thread, and spills",
              "device memory 90% [##################..]", "75% 3 | out[i * 32] = v;",
              "Try Let neighbouring threads", "not measurements"});
  CHECK_FALSE(contains(text, "double units"));
  CHECK_FALSE(contains(text, "ld.global"));
  CHECK(cell_profile_text({}, true, {}).empty());
}

TEST_CASE("assembly stands under its line, and says how to get SASS where there is none") {
  CellResult cell = estimated_cell();
  check_says(cell_profile_text(cell, true, {}),
             {"2 | float v = in[i]; PTX ld.global.f32 %f1, [%rd1] SASS 0010 LDG.E R0, [R2] 3 |"});
  if (cell.profile) cell.profile->listings[0].why_no_sass = "Get nvdisasm.";
  check_says(cell_profile_text(cell, true, {}), {"Get nvdisasm."});
}

TEST_CASE("a profile fits 80 columns, and a student's text cannot steer the terminal") {
  CellResult cell = estimated_cell("\x1b[2J" + repeated("é", 200));
  if (cell.profile) {
    cell.profile->answer[0].kernel = "k\x1b[2J" + repeated("<long>", 100);
    cell.profile->listings[0].lines[0].ptx = {"call \x1b[2J" + repeated("_Z", 100)};
  }
  for (const bool fancy : {false, true}) {
    const std::string text = cell_profile_text(cell, true, {.colour = fancy, .unicode = fancy});
    CHECK_FALSE(contains(text, "\x1b[2J"));
    for (const std::string& line : split_lines(text))
      CHECK_MESSAGE(display_width(line) <= 80, line);
  }
}

TEST_CASE("without an estimate at the benchmark size, the largest visible case stands in") {
  const auto sized = [](const char* name, std::uint32_t blocks, bool hidden) {
    LaunchRecord launch = estimated_launch("scale", blocks, blocks * 1e-6);
    launch.counters.emplace().warp_instructions = blocks;
    return CaseResult{.name = name, .hidden = hidden, .launches = {launch}};
  };
  CellResult cell{.cases = {sized("small", 2, false), sized("large", 30, false),
                            sized("secret", 900, true), sized("tiny", 1, false)}};
  CellProfile& profile = cell.profile.emplace(CellProfile{.card = "h100"});
  check_says(cell_profile_text(cell, false, {}),
             {"no benchmark size", "case \"large\"", "Estimate 30.0 us on the H100"});

  profile.variables = {{"n", 100}};
  profile.model = {estimated_launch("scale", 1, 5e-3)};
  profile.problem = "It traps at this size.";
  const std::string text = cell_profile_text(cell, false, {});
  check_says(text, {"Model answer 5.00 ms", "It traps at this size.", "largest case instead"});
  CHECK_FALSE(contains(text, "times the model"));
}

TEST_CASE("thousands of launches in hundreds of shapes take one screen or two") {
  ProgramResult program{.compiled = true};
  for (std::uint32_t i = 0; i < 1000; ++i) {
    program.run.launches.push_back(estimated_launch("step", 64, i == 7 ? 3e-6 : 2e-6));
    program.run.launches.push_back(estimated_launch("shrink", i + 1, (i + 1) * 1e-8));
  }
  program.kernels = {{{}, 5000}};
  const std::string text = estimates_text(program, false, {});
  CHECK(split_lines(text).size() < 80);
  check_says(text, {"2.00 us to 3.00 us a launch on the H100, and 2.00 ms for all 1000",
                    "shrink<<<1000,", "Not shown: 997 launches", "2000 of the 5000 launches"});
  CHECK(contains(report::program_text(program, true, {}), text));
  CHECK(report::program_text(program, false, {}).empty());
}

TEST_CASE("launches that cost the same share a table of counters") {
  ProgramResult program{.compiled = true};
  for (const int instructions : {10, 10, 70, 10}) {
    program.run.launches.push_back({.kernel = "step"});
    program.run.launches.back().counters.emplace().warp_instructions = instructions;
  }
  check_says(report::program_text(program, true, {}),
             {"step: 3 launches, 30 warp instructions", "step: 1 launch, 70 warp instructions"});
}

TEST_CASE("a time has three digits, also where it rounds up to the next unit") {
  const auto shown = [](double seconds) {
    return replace_all(report::duration_text(seconds), kUnbreakableSpace, " ");
  };
  CHECK(shown(9.999e-6) == "10.0 µs");
  CHECK(shown(999.9e-6) == "1.00 ms");
  CHECK(shown(12.34) == "12.3 s");
}

TEST_CASE("the JSON has a profile only where the result has one") {
  const auto json = report::json_of(estimated_cell()).at("profile");
  CHECK(json["variables"].dump() == R"({"n":16777216})");
  CHECK(json["seconds"] == 200e-6);
  CHECK(json["model_seconds"] == 50e-6);
  CHECK(json["model_launches"][0]["kernel"] == "model_scale");
  CHECK(json["launches"][0]["estimate"].dump().starts_with(
      R"({"card":"h100","seconds":0.0002,"limit":"dram","registers":72,"occupancy":0.375,)"));
  CHECK(json["launches"][0]["estimate"]["lines"][0].dump() ==
        R"({"file":"a.cu","line":3,"share":0.75})");
  CHECK(json["listings"][0]["lines"][1]["sass"][0] == "0020 STG.E [R4], R0");

  CHECK(report::json_of(CellResult{.profile = CellProfile{}})["profile"]["seconds"].is_null());
  CHECK_FALSE(report::json_of(CellResult{}).contains("profile"));
  CHECK_FALSE(report::json_of(LaunchRecord{}).contains("estimate"));
  CHECK_FALSE(report::json_of(Report{.program = ProgramResult{}}).contains("listings"));
  CHECK(
      report::json_of(Report{.program = ProgramResult{.listings = {{"k"}}}}).contains("listings"));
}

}  // namespace
}  // namespace workbook::testing
