// Outputs as pictures, and the pictures of lessons.
#include "grading/pictures.hpp"

#include <doctest/doctest.h>
#include <nettle/base64.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "course/course.hpp"
#include "course/data_file.hpp"
#include "course/lesson_pictures.hpp"
#include "page/page.hpp"
#include "report/json.hpp"
#include "tests/student/tiny_course.hpp"

namespace workbook::testing {
namespace {

using Samples = std::vector<double>;

DataFile decoded_picture(const std::string& uri) {
  const std::string text = uri.substr(uri.find(',') + 1);
  std::string bytes(text.size(), '\0');
  std::size_t size = bytes.size();
  base64_decode_ctx context;
  base64_decode_init(&context);
  REQUIRE(base64_decode_update(&context, &size, reinterpret_cast<std::uint8_t*>(bytes.data()),
                               text.size(), text.data()) == 1);
  return parse_data_file(bytes.substr(0, size), "picture");
}

Samples pixel_at(const std::string& uri, std::size_t x, std::size_t y) {
  const DataFile picture = decoded_picture(uri);
  const std::size_t at = (y * picture.extents[0] + x) * 4;
  return {picture.values.at(at), picture.values.at(at + 1), picture.values.at(at + 2)};
}

Pictures drawn(std::vector<std::uint32_t> extents, std::uint32_t channels, const Samples& expected,
               const Samples& actual) {
  const std::optional<Pictures> pictures = draw_pictures(
      {.extents = std::move(extents),
       .channels = channels,
       .expected = [&](std::uint64_t i) { return expected.at(i); },
       .actual = [&](std::uint64_t i) { return actual.at(i); },
       .state =
           [&](std::uint64_t i) {
             return expected.at(i) == actual.at(i) ? ElementState::right : ElementState::wrong;
           }});
  REQUIRE(pictures);
  return pictures.value_or(Pictures{});
}

TEST_CASE("colours are drawn alike from fields, interleaved and in planes") {
  const Samples interleaved{1, 0, 0, 0, 0.2, 1}, planar{1, 0, 0, 0.2, 0, 1};
  const std::string fields = drawn({2, 1}, 3, interleaved, interleaved).expected;
  CHECK(pixel_at(fields, 0, 0) == Samples{255, 0, 0});
  CHECK(pixel_at(fields, 1, 0) == Samples{0, 51, 255});
  CHECK(drawn({3, 2, 1}, 1, interleaved, interleaved).expected == fields);
  CHECK(drawn({2, 1, 3}, 1, planar, planar).expected == fields);
}

TEST_CASE("slices are grey, in the expected range, and NaN is marked") {
  const Pictures pictures = drawn({1, 2, 2}, 1, {-10, 0, 20, 40}, {-10, 500, NAN, 40});
  CHECK(pictures.slices == 2);
  CHECK(pixel_at(pictures.expected, 0, 1) == Samples{51, 51, 51});
  CHECK(pixel_at(pictures.actual, 0, 1) == Samples{255, 255, 255});
  CHECK(pixel_at(pictures.actual, 2, 0) == Samples{0, 255, 255});
  CHECK(pixel_at(pictures.difference, 0, 0) == Samples{0, 0, 0});
  CHECK(pixel_at(pictures.difference, 0, 1) == Samples{255, 255, 0});
  CHECK(pictures.wrong == 1);
  CHECK(pictures.nan == 1);
  CHECK(pictures.largest_difference == 500);
}

TEST_CASE("a large picture of noise is small, and shows its one wrong pixel") {
  for (const std::uint32_t side : {250, 900}) {
    std::mt19937 random(1);
    Samples expected(side * side * 3);
    for (double& value : expected) value = random() % 256;
    Samples actual = expected;
    actual[(side / 2 * side + side / 2) * 3] += 1;
    const Pictures pictures = drawn({side, side}, 3, expected, actual);
    CHECK(pictures.bytes() <= kMostPictureBytes);
    CHECK(pictures.reduced);
    CHECK(pictures.wrong == 1);
    const std::size_t middle = decoded_picture(pictures.difference).extents[0] / 2;
    CHECK(pixel_at(pictures.difference, middle, middle) == Samples{255, 255, 0});
    CHECK(pixel_at(pictures.difference, middle + 1, middle) != Samples{0, 0, 0});
    CHECK(pixel_at(pictures.difference, 0, 0) == Samples{0, 0, 0});
  }
}

TEST_CASE("a report keeps a failed output's pictures for a page, unless its case is hidden") {
  const TinyCourse course;
  write_file(course.root / "cells/a-double/cell.yaml",
             "format: 1\ntitle: Paint\nsummary: Paint it.\nkernel: paint\ngrid: 1\nblock: [3, 2]\n"
             "params: [{name: out, type: uchar3, size: [3, 2], pitch: 5, role: out}]\n"
             "cases: [{name: only}]\n");
  write_file(course.root / "cells/a-double/reference.cpp",
             "void reference(Out<uchar3> out) {\n"
             "  for (int i : {0, 1, 2, 5, 6, 7}) out[i].x = i, out[i].y = 20, out[i].z = 30;\n}\n");
  course.write("a-double",
               "__global__ void paint(uchar3* out) {\n  int i = threadIdx.y * 5 + threadIdx.x;\n"
               "  if (i != 7) out[i] = make_uchar3(i, 20, i == 5 ? 90 : 30);\n}\n");
  const ProcessResult run = course.run("check a --json -");
  REQUIRE_MESSAGE(run.exit_status == 1, run.errors);
  Report report = report::report_from_json(run.output, "report");
  CaseResult& result = report.cells.at(0).cases.at(0);
  const Pictures pictures = result.outputs.at(0).pictures.value_or(Pictures{});
  CHECK(decoded_picture(pictures.expected).extents == std::vector<std::uint32_t>{3, 2});
  CHECK(pixel_at(pictures.expected, 0, 1) == Samples{5, 20, 30});
  CHECK(pixel_at(pictures.actual, 0, 1) == Samples{5, 20, 90});
  CHECK(pixel_at(pictures.actual, 2, 1) == Samples{255, 0, 255});
  CHECK(pictures.unwritten == 1);

  const auto stored_page = [&] {
    page::Page shown = page::page_for("ann", report);
    shown.sections.push_back(page::stored_section(report.cells[0], course.root));
    return page::to_html(shown);
  };
  CHECK(contains(stored_page(), pictures.actual));
  result.hidden = true;
  CHECK_FALSE(contains(stored_page(), "base64"));
  CHECK_FALSE(contains(report::to_json(report), "base64"));
}

TEST_CASE("a lesson's own pictures are found, told, handed out and copied") {
  const TinyCourse course;
  const std::filesystem::path folder = course.root / "cells/a-double";
  const std::string content("a-double.cu\0", 12);
  for (const char* name : {"img/my plot.png", "b.svg", "c.jpg", "unused.png", "../outside.png"})
    write_file(folder / name, content);
  create_symlink(folder / "../outside.png", folder / "link.png");
  course.append(
      "cells/a-double/lesson.md",
      "\n![A plot](./img/my%20plot.png?raw=true) and <IMG alt='Tiles > 1' src=b.svg>\n\n"
      "<p align=\"center\">\n  <img width=\"300\"\n    src=\"c.jpg\" alt=\"Warps\" />\n</p>\n\n"
      "<!--\n<img src=\"unused.png\">\n-->\n\n`![no](unused.png)`\n\n"
      "![](gone.png) ![](../outside.png) ![](link.png) ![](https://example.org/a.png)\n");
  const Lesson lesson = read_lesson(cell_at(course.root, "a-double"));
  CHECK(lesson.pictures.size() == 3);
  REQUIRE(lesson.problems.size() == 3);
  CHECK(lesson.problems[0] == "the picture gone.png is missing");
  CHECK_HOLDS(lesson.problems[1], "../outside.png lies outside");
  CHECK_HOLDS(lesson.problems[2], "link.png lies outside");

  const std::string told = join(split_words(course.run("lesson a").output), " ");
  CHECK_HOLDS(told, "[picture: A plot] (cells/a-double/img/my plot.png)");
  CHECK_HOLDS(told, "[picture: Tiles > 1] (cells/a-double/b.svg)");
  CHECK_HOLDS(told, "[picture: Warps] (cells/a-double/c.jpg)");

  REQUIRE(course.run("handout ../students").exit_status == 0);
  const std::filesystem::path handed = course.root / "../students/cells/a-double";
  for (const char* name : {"img/my plot.png", "b.svg", "c.jpg"})
    CHECK(read_file(handed / name) == content);
  for (const char* name : {"unused.png", "../outside.png", "link.png"})
    CHECK_FALSE(exists(handed / name));

  REQUIRE(course.run("new copy --from a-double").exit_status == 0);
  CHECK(read_file(course.root / "cells/copy/c.jpg") == content);
}

}  // namespace
}  // namespace workbook::testing
