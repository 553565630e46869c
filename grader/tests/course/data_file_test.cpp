// The files in data/files are as NumPy and PyPNG wrote them.
#include "course/data_file.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "tests/support/draft_course.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {
namespace {

using namespace std::string_literals;

std::filesystem::path sample_files() { return source_dir() / "grader/tests/course/data/files"; }

void check_data(const std::string& bytes, const DataFile& expected) {
  const DataFile file = parse_data_file(bytes, "x");
  CHECK(file.values == expected.values);
  CHECK(file.extents == expected.extents);
  CHECK(file.channels == expected.channels);
  CHECK(file.white == expected.white);
}

void check_sample(const std::string& name, const DataFile& expected) {
  INFO(name);
  check_data(read_file(sample_files() / name), expected);
}

std::vector<double> counting(double first, std::size_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::string npy_of(const std::string& type, const std::string& shape, const std::string& data) {
  const std::string header =
      "{'shape': " + shape + ", 'descr': " + type + ", 'fortran_order': False, }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST_CASE("a PNG gives its stored samples") {
  check_sample("grey-gamma.png", {{0, 1, 2, 100, 128, 255}, {3, 2}, 1, 255});
  check_sample("grey-2-bits.png", {{0, 85, 170, 255, 170, 85}, {3, 2}, 1, 255});
  check_sample("grey-alpha.png", {{200, 0, 100, 7}, {2, 1}, 2, 255});
  check_sample("rgba-16.png", {{1, 256, 65535, 0, 258, 2, 3, 40000}, {2, 1}, 4, 65535});
  check_sample("palette.png", {{4, 5, 6, 1, 2, 3}, {2, 1}, 3, 255});
  check_sample("palette-alpha.png", {{4, 5, 6, 255, 1, 2, 3, 9}, {2, 1}, 4, 255});
  check_sample("interlaced.png", {counting(0, 243), {9, 9}, 3, 255});
}

TEST_CASE("a PNM is read plain or raw, however it was saved") {
  const DataFile colour{{10, 32, 35}, {1, 1}, 3, 100};
  check_data("P3 # a comment\n1 1#another\n100\n10 32 # and here\n35", colour);
  check_data("\xEF\xBB\xBFP3\r\n1 1\r\n100\r\n10 32 35\r\n", colour);
  check_data("P6\n1 1\n100\n\n #", colour);
  check_data("P6\r\n1 1\r\n100\r\n\n #", colour);
  check_data("P6\r1 1\r100\r\n #", colour);
  std::string wide = "\xFF\xFE";
  for (const char letter : "P3 1 1 100 10 32 35"s) wide += {letter, '\0'};
  check_data(wide, colour);
  check_data("P5 2 1 1000\n\3\xE8\0\1"s, {{1000, 1}, {2, 1}, 1, 1000});
  const DataFile bitmap{{0, 1, 0, 1, 1, 0}, {3, 2}, 1, 1};
  check_data("P1 3 2\n101\n0 0 1\n", bitmap);
  check_data("P4 3 2\n\xA0\x20", bitmap);
}

TEST_CASE("a .npy file gives its values with the last axis fastest") {
  check_sample("fortran-big-endian.npy", {counting(-12, 24), {4, 3, 2}});
  check_sample("float16.npy", {{1.5, -65504, 0x1p-24, HUGE_VAL}, {4}});
  check_sample("scalar.npy", {{0.1}, {}});
  check_sample("bool.npy", {{1, 0}, {1, 2}});
  check_sample("version-3.npy", {{0.25, -3}, {2}});
  check_data(npy_of("'<i8'", "(1L,)", "\0\0\0\0\0\0\0\x80"s), {{-0x1p63}, {1}});
  check_data(npy_of("'|u1'", "(0, 3)", ""), {{}, {3, 0}});
}

TEST_CASE("a bad data file is refused with its name and the cause") {
  std::string damaged = read_file(sample_files() / "interlaced.png");
  damaged[20] ^= 1;
  const std::pair<std::string, const char*> refusals[] = {
      {"", "empty"},
      {"\xFF\xD8\xFF\xE0", "JPEG"},
      {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
      {damaged, "damaged PNG"},
      {"P5 6000 6000 255\n", "limit of 33554432 values"},
      {"P2 2 1 255 7", "cut short"},
      {"P2 1 1 255 7 8", "more than the 1 by 1 pixels"},
      {"P2 1 1 255 256", "above its maxval"},
      {"P2 1 1 255 0.5", "no whole number"},
      {"P2 1 1 0 0", "maxval is 0"},
      {npy_of("'<f4'", "(4294967296, 4294967296)", ""), "limit"},
      {npy_of("'<c8'", "(1,)", "12345678"), "dtype is <c8"},
      {npy_of("[('x', '<f4')]", "(1,)", "1234"), "a record"},
      {npy_of("'<f4'", "(-1,)", ""), "header is damaged"},
      {npy_of("'<u8'", "(1,)", "\1\0\0\0\0\0\x20\0"s), "9007199254740993"}};
  for (const auto& refusal : refusals) {
    const std::string message = refusal_of([&] { parse_data_file(refusal.first, "in.x"); });
    CHECK_MESSAGE((message.starts_with("in.x ") && contains(message, refusal.second)), message);
  }
}

TEST_CASE("a data file that is cut anywhere is refused") {
  for (const auto& file : std::filesystem::directory_iterator(sample_files())) {
    const std::string bytes = read_file(file);
    CHECK(is_data_file(file));
    for (std::size_t size = 6; size < bytes.size(); ++size)
      CHECK(
          contains(refusal_of([&] { parse_data_file(bytes.substr(0, size), "x"); }), "cut short"));
  }
  CHECK(is_data_file("Photo.PNG"));
  CHECK_FALSE(is_data_file("png.txt"));
}

}  // namespace
}  // namespace workbook::testing
