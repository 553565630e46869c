// What a page keeps of a run that is too large for it, and what it never shows.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

#include "page/excerpt.hpp"
#include "page/page.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::page {
namespace {

using testing::contains;

constexpr std::uint64_t kElements = 1 << 20;

/// Each block is one warp, which stores `rounds` times to random places: the worst case for size.
void scatter(TraceRecorder& recorder, std::uint32_t blocks, int rounds) {
  const Array array{.name = "out", .bytes = kElements * 4, .element_bytes = 4};
  const SourceLine where{"a.cu", 3};
  std::mt19937 random(1);
  recorder.begin_launch("scatter", {blocks}, {kWarpSize});
  for (std::uint32_t block = 0; block < blocks; ++block) {
    for (int round = 0; round < rounds; ++round) {
      std::array<std::int64_t, kWarpSize> offsets{};
      for (std::int64_t& offset : offsets)
        offset = static_cast<std::int64_t>(random() % kElements) * 4;
      recorder.observe({array, AccessType::store, where, block, 0, ~LaneMask{0}, 4, 4, offsets});
    }
  }
}

TEST_CASE("a recorder that is full still keeps the first, the last and the named blocks") {
  const Finding named{
      .grid = {500}, .block = {kWarpSize}, .thread = ThreadPosition{{300, 0, 0}, {0, 0, 0}}};
  TraceRecorder recorder({named}, {.launch_bytes = 10'000});
  scatter(recorder, 500, 2);
  const LaunchTrace launch = recorder.take().launches.at(0);
  CHECK_FALSE(launch.complete);
  CHECK(launch.blocks.size() < 20);
  for (const std::uint64_t block : {0, 300, 499}) CHECK(launch.blocks.at(block).steps.size() == 2);
}

TEST_CASE("a block that is cut short keeps the step that touched a finding's element") {
  TraceRecorder recorder;
  scatter(recorder, 1, 2000);
  const Trace whole = recorder.take();
  const std::int64_t index = whole.launches.at(0).blocks.at(0).steps.at(1000).base / 4;
  const Trace part = excerpt(whole, {{.element = ArrayElement{"out", index, kElements}}}, 5000);
  const BlockTrace& block = part.launches.at(0).blocks.at(0);
  CHECK(block.steps.size() < 40);
  CHECK(block.steps.size() + block.dropped == 2000);
  CHECK(std::any_of(block.steps.begin(), block.steps.end(),
                    [&](const TracedAccess& step) { return part.touches(step, index); }));
}

TEST_CASE("a page stays small whatever its trace, source and findings") {
  TraceRecorder recorder;
  scatter(recorder, 4000, 2);
  const std::string flood(1'000'000, '<');
  const std::vector<Finding> findings(200, {.message = flood.substr(0, 5000)});
  Page page{.plain_text = flood};
  page.sections.push_back({.result = {.findings = findings, .diagnostics = flood},
                           .sources = {{"a.cu", flood}},
                           .trace = recorder.take()});
  const std::string html = to_html(page);
  CHECK(html.size() < kMostPageBytes);
  CHECK(contains(html, "more bytes are left out"));
}

TEST_CASE("a page tells nothing of a hidden case but its verdict and kinds of finding") {
  const CaseResult hidden{.name = "SECRET",
                          .verdict = Verdict::fail,
                          .hidden = true,
                          .variables = {{"SECRET", 1}},
                          .findings = {{.kind = FindingKind::race, .message = "SECRET"}},
                          .launches = {{.kernel = "SECRET", .lines = {{{"SECRET", 1}}}}},
                          .output = "SECRET"};
  const Report report{.cells = {{.verdict = Verdict::fail, .cases = {hidden}, .reported_case = 0}},
                      .seed_is_secret = true};
  Page page = page_for("ann", report);
  page.sections.push_back(stored_section(report.cells[0], "/nowhere"));
  const std::string html = to_html(page);
  CHECK(contains(html, "race in a hidden case"));
  CHECK_FALSE(contains(html, "SECRET"));
  CHECK(page.conditions == "");
}

}  // namespace
}  // namespace workbook::page
