#include <doctest/doctest.h>

#include <algorithm>

#include "report/pictures/launch_picture.hpp"
#include "report/pictures/output_picture.hpp"
#include "report/terminal/layout.hpp"
#include "tests/support/run_grader.hpp"
#include "tests/terminal/imitated_run.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

void check_fits(const std::string& picture, const Style& style) {
  std::size_t widest = 0;
  for (const std::string& line : split_lines(picture))
    widest = std::max(widest, display_width(line));
  const bool ascii = std::all_of(picture.begin(), picture.end(),
                                 [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); });
  CHECK_MESSAGE(widest <= static_cast<std::size_t>(style.width), picture);
  CHECK_MESSAGE(split_lines(picture).size() <= 28, picture);
  CHECK(ascii == !style.unicode);
}

TEST_CASE("a small array is drawn under the blocks and threads that wrote it") {
  ImitatedRun run({10}, {3}, {4});
  run.run([&](const auto& t) {
    if (t.x != 5) run.store(t.x == 3 ? 2 : t.x, t.x == 7 ? 0 : run.right(t.x));
  });
  CHECK(draw_output(run.output, run.launches, {}) ==
        "    out: 10 elements\n"
        "     block  0----       1-    1---- 2----------\n"
        "    thread  0  1  *     0     2  3  0  1  2  3\n"
        "            ## ## ** .. ## .. ## xx ## ## >> >>\n"
        "     index  0  1  2  3  4  5  6  7  8  9  10 11\n"
        "    # 6 right   . 2 never written   x 1 wrong   * 1 written twice or more\n"
        "    > 2 past the end\n");
}

TEST_CASE("one wrong element in a million shows in the whole, and the zoom finds it") {
  ImitatedRun run({1'000'000}, {1000}, {1000});
  run.run([&](const auto& t) { run.store(t.x, t.x == 654'321 ? 0 : run.right(t.x)); });
  const std::string picture = draw_output(run.output, run.launches, {});
  CHECK_MESSAGE(contains(picture, "#x#"), picture);
  CHECK_MESSAGE(contains(picture, " 654321"), picture);
  CHECK_MESSAGE(contains(picture, " 321 "), picture);
  CHECK(contains(picture, "x 1 wrong"));
}

TEST_CASE("threads with long numbers stay apart over a short array") {
  ImitatedRun run({3}, {1}, {256});
  run.run([&](const auto& t) {
    if (t.x >= 253) run.store_right(t.x - 253);
  });
  CHECK(contains(draw_output(run.output, run.launches, {}), "253 254 255"));
}

TEST_CASE("a matrix is a map, and a volume is slices") {
  ImitatedRun image({4, 2}, {1}, {3, 2}, 3);
  image.run([&](const auto& t) { image.store_right(t.y * 3 + t.x); });
  CHECK(contains(draw_output(image.output, image.launches, {}),
                 "0  ######!!\n         1  ####..__\n"));

  ImitatedRun volume({32, 32, 32}, {4, 4, 4}, {8, 8, 8});
  volume.run([&](const auto& t) {
    if (t.z != 20 || t.y != 9 || t.x != 30) volume.store_right((t.z * 32 + t.y) * 32 + t.x);
  });
  const std::string picture = draw_output(volume.output, volume.launches, {});
  CHECK_MESSAGE(contains(picture, "z = 20"), picture);
  CHECK_MESSAGE(contains(picture, "zoom on x = 30, y = 9"), picture);
}

TEST_CASE("pictures of any shape fit the terminal") {
  Random random(5);
  for (int round = 0; round < 150; ++round) {
    const int dimensions = 1 + round % 3;
    const std::int64_t longest = dimensions == 1 ? 3000 : dimensions == 2 ? 90 : 24;
    const auto side = [&](int axis, std::int64_t most) {
      return static_cast<std::uint32_t>(axis < dimensions ? random.whole(1, most) : 1);
    };
    const Dim3 shape{side(0, longest), side(1, longest), side(2, longest)};
    const Dim3 block{side(0, dimensions == 1 ? 1024 : 20), side(1, 8), side(2, 4)};
    const bool fancy = round % 2 == 0;
    const Style style{.colour = fancy, .unicode = fancy, .width = round % 5 == 0 ? 60 : 80};

    ImitatedRun run(shape, {2}, block);
    run.run([&](const auto&) {
      run.store_right(random.whole(-5, static_cast<std::int64_t>(shape.count()) * 3));
    });
    check_fits(draw_output(run.output, run.launches, style), style);

    std::vector<std::uint64_t> data{shape.x, shape.y, shape.z};
    std::vector<std::uint64_t> threads{block.x, block.y, block.z};
    data.resize(dimensions);
    threads.resize(dimensions);
    const LaunchPlan plan(data, threads,
                          std::vector<std::uint64_t>(round % 4 == 0 ? dimensions : 0, 2));
    const std::string picture = draw_launch(plan, pick_element(plan, {shape.count() / 2}), style);
    check_fits(picture, style);
    CHECK_MESSAGE(std::count(picture.begin(), picture.end(), '@') >= 2, picture);
  }
}

}  // namespace
}  // namespace workbook::testing
