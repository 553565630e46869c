#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "course/random.hpp"
#include "teaching/launch_plan.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

ProcessResult explain(const std::string& words) {
  return run_grader({split_words("explain " + words)});
}

void check_figures(const std::string& words, const std::string& figures) {
  const ProcessResult result = explain(words + " --json -");
  REQUIRE_MESSAGE(result.exit_status == 0, words, result.errors);
  const auto answer = nlohmann::json::parse(result.output);
  const auto wanted = nlohmann::json::parse("{" + figures + "}");
  for (const auto& figure : wanted.items()) {
    CHECK_MESSAGE(answer.at(figure.key()) == figure.value(), words, ": ", figure.key());
  }
}

TEST_CASE("explain gives the figures of the core cells' worked examples") {
  check_figures("--n 12 --block 4 --block-idx 2 --thread-idx 3", R"("index": 11, "blocks": 3)");
  check_figures("--n 1000 --block 256", R"("blocks": 4, "threads": 1024, "idle_threads": 24)");
  check_figures("--n 100 --block 32", R"("blocks": 4, "idle_threads": 28)");
  check_figures("--n 1 --block 256", R"("blocks": 1, "idle_threads": 255)");
  check_figures("--n 0 --block 256", R"("blocks": 0, "threads": 0, "idle_threads": 0)");
  check_figures("--n 256 --block 256", R"("blocks": 1, "idle_threads": 0)");
  check_figures("--block 256 --index 813", R"("block_idx": [3, 0, 0], "thread_idx": [45, 0, 0])");
  check_figures("--n 512x512 --block 16x16 --block-idx 2,3 --thread-idx 5,7",
                R"("position": [37, 55, 0], "index": 28197)");
  check_figures("--n 512x512 --block 16x16 --index 28197",
                R"("block_idx": [2, 3, 0], "thread_idx": [5, 7, 0])");
  check_figures("--n 1,000,000 --block 256",
                R"("blocks": 3907, "threads": 1000192, "idle_threads": 192, "wasted_lanes": 0)");
  check_figures("--n 1e6 --block 1000",
                R"("blocks": 1000, "idle_threads": 0, "wasted_lanes": 24000)");
  check_figures("--n 20 --block 4 --grid 2 --thread-idx 3",
                R"("stride": [8, 1, 1], "walk": [3, 11, 19])");
  check_figures("--n 64x64x64 --block 8x8x8 --block-idx 1,2,3 --thread-idx 4,5,6",
                R"("position": [12, 21, 30], "index": 124236)");
  check_figures("--n 64x64x64 --block 8x8x8 --index 12x21x30",
                R"("block_idx": [1, 2, 3], "thread_idx": [4, 5, 6])");
}

TEST_CASE("explain shows its working") {
  CHECK(
      contains(explain("--n 1000 --block 256").output, "1024 - 1000 = 24 (indices 1000 to 1023)"));
  CHECK(contains(explain("--n 1e6 --block 1000").output, "1024 - 1000 = 24 a block"));
  CHECK(contains(explain("--n 0 --block 256").output, "if (n > 0)"));
  CHECK(contains(explain("--n 20 --block 4 --grid 2 --index 11").output, "3, 11, 19"));
}

TEST_CASE("an illegal launch names its limit") {
  const std::pair<const char*, const char*> launches[] = {
      {"--n 5000 --block 2048", "limit is 1024"},
      {"--n 64x64 --block 64x32", "2048 threads"},
      {"--n 1x1x99 --block 1x1x65", "limit is 64"},
      {"--n 1x70000 --block 1x1", "limit is 65535"},
      {"--n 5e9 --block 1", "gridDim.x is 5000000000"},
      {"--n 5 --block 0", "zero threads"},
      {"--n 5 --block 4 --grid 0", "zero blocks"},
      {"--n 5 --block 4294967297", "limit is 1024"}};
  for (const auto& launch : launches) {
    const ProcessResult result = explain(launch.first);
    CHECK(result.exit_status == 1);
    CHECK_MESSAGE(contains(result.output, launch.second), result.output);
  }
}

TEST_CASE("explain refuses what it cannot read") {
  for (const char* words :
       {"--n ten --block 4", "--n -1 --block 4", "--n 1x1x1x1 --block 1", "--n 10", "--block 4",
        "--n 1e18x1e18 --block 1", "--n 10 --block 4 --index 12", "--n 4x4 --block 2x2 --index 16",
        "--n 10 --block 4 --thread-idx 4", "--n 4x4 --block 2x2 --thread-idx 1",
        "--n 0 --block 4 --index 0"}) {
    const ProcessResult result = explain(words);
    CHECK_MESSAGE(result.exit_status == 2, std::string(words));
    CHECK(result.errors.starts_with("grader: "));
  }
}

TEST_CASE("the walks of all threads visit each element once") {
  Random random(3);
  const auto sides = [&](int most) {
    std::vector<std::uint64_t> drawn(3);
    for (std::uint64_t& side : drawn) side = random.whole(1, most);
    return drawn;
  };
  for (int round = 0; round < 40; ++round) {
    const LaunchPlan plan{sides(9), sides(3), sides(3)};
    std::uint64_t busy = 0;
    std::uint64_t visited = 0;
    for (std::uint64_t index = 0; index < plan.elements(); ++index) {
      const Thread owner = plan.thread_at(plan.position_of(index));
      if (plan.flat_index(plan.first_position(owner)) != index) continue;
      ++busy;
      for (std::uint64_t step = 0; step < plan.walk_length(owner); ++step, ++visited) {
        const Triple at = plan.walk_position(owner, step);
        REQUIRE((plan.holds(at) &&
                 plan.first_position(plan.thread_at(at)) == plan.first_position(owner)));
      }
    }
    CHECK(visited == plan.elements());
    CHECK(plan.idle_threads() == plan.threads() - busy);
  }
}

}  // namespace
}  // namespace workbook::testing
