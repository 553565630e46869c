#include "grading/diagnosis.hpp"

#include <doctest/doctest.h>

#include "tests/support/run_grader.hpp"
#include "tests/terminal/imitated_run.hpp"

namespace workbook::testing {
namespace {

using Kernel = std::function<void(ImitatedRun&, const ImitatedRun::Thread&)>;

std::string diagnosed(ImitatedRun run, const Kernel& kernel, LaunchedBy by = LaunchedBy::grader) {
  run.run([&](const ImitatedRun::Thread& t) { kernel(run, t); });
  return diagnose(run.output, run.launches, by);
}

std::string of_96(const Kernel& kernel) { return diagnosed({{96}, {3}, {32}}, kernel); }

/// An image of 40 by 12 whose rows lie 48 apart; `kernel` runs for each pixel.
std::string of_padded_image(const Kernel& kernel) {
  return diagnosed({{48, 12}, {3, 2}, {16, 8}, 40}, [&](ImitatedRun& run, const auto& t) {
    if (t.x < 40 && t.y < 12) kernel(run, t);
  });
}

#define CHECK_SAYS(diagnosis, words)            \
  do {                                          \
    const std::string said = (diagnosis);       \
    CHECK_MESSAGE(contains(said, words), said); \
  } while (false)

TEST_CASE("the length of the written part names the index formula") {
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store_right(t.thread.x); }), "first block's share");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store_right(t.block.x); }), "use threadIdx.x");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store_right(t.block.x + t.thread.x); }),
             "blockIdx.x + threadIdx.x");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store_right(t.block.x * 3 + t.thread.x); }),
             "gridDim.x apart");
  CHECK_SAYS(of_96([](auto& r, auto& t) { t.block.x == 0 ? r.store_right(t.x) : void(); }),
             "first block's share");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store_right(2 * t.x); }), "lie 2 apart");
  CHECK_SAYS(of_96([](auto&, auto&) {}), "No thread stored");
}

TEST_CASE("a missing tail is blamed on rounding only when the student chose the launch") {
  const Kernel plain = [](auto& r, auto& t) { r.store_right(t.x); };
  CHECK_SAYS(diagnosed({{1000}, {3}, {256}}, plain, LaunchedBy::student), "rounded down");
  const std::string strided = diagnosed({{9}, {2}, {4}}, plain);
  CHECK_SAYS(strided, "The tail is missing: 2 blocks of 4 make 8 threads for 9 elements.");
  CHECK_FALSE(contains(strided, "rounded"));
}

TEST_CASE("off by one, in the guard or in the index") {
  CHECK_SAYS(of_96([](auto& r, auto& t) { t.x < 95 ? r.store_right(t.x) : void(); }),
             "last element is missing");
  CHECK_SAYS(of_96([](auto& r, auto& t) { t.x > 0 ? r.store_right(t.x) : void(); }),
             "first element is missing");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store(t.x, r.right(t.x + 1)); }), "out[i + 1]");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store(t.x, r.right(t.x - 1)); }), "out[i - 1]");
}

TEST_CASE("swapped axes, of the threads or of the values") {
  CHECK_SAYS(diagnosed({{64, 16}, {4, 1}, {16, 16}},
                       [](auto& r, auto& t) { t.x < 16 ? r.store_right(t.x * 64 + t.y) : void(); }),
             "x and y axes look swapped");
  CHECK_SAYS(diagnosed({{32, 32}, {2, 2}, {16, 16}},
                       [](auto& r, auto& t) { r.store(t.x * 32 + t.y, r.right(t.y * 32 + t.x)); }),
             "axes are swapped");
  CHECK_SAYS(diagnosed({{32, 16}, {2, 1}, {16, 16}},
                       [](auto& r, auto& t) { r.store(t.x * 16 + t.y, r.right(t.y * 32 + t.x)); }),
             "axes are swapped");
}

TEST_CASE("the pitch, ignored in writing, in reading, or taken for the width") {
  CHECK_SAYS(of_padded_image([](auto& r, auto& t) { r.store_right(t.y * 40 + t.x); }),
             "pitch is ignored");
  CHECK_SAYS(
      of_padded_image([](auto& r, auto& t) { r.store(t.y * 48 + t.x, r.right(t.y * 40 + t.x)); }),
      "read ignore the pitch");
  CHECK_SAYS(diagnosed({{48, 8}, {3, 1}, {16, 8}, 40},
                       [](auto& r, auto& t) { r.store_right(t.y * 48 + t.x); }),
             "the rest is padding");
  CHECK_SAYS(of_padded_image(
                 [](auto& r, auto& t) { r.store(t.y * 48 + t.x, r.right(t.y * 48 + 39 - t.x)); }),
             "opposite order");
}

TEST_CASE("relations between the wrong values and the right ones") {
  const auto holding = [](double (*value)(double right, double before)) {
    return of_96(
        [&](auto& r, auto& t) { r.store(t.x, value(r.right(t.x), r.output.before[t.x])); });
  };
  CHECK_SAYS(holding([](double right, double before) { return 2 * right - before; }),
             "applied twice");
  CHECK_SAYS(holding([](double right, double before) { return right - before; }),
             "replaced, not added");
  CHECK_SAYS(holding([](double right, double) { return right / 2; }), "0.5 times");
  CHECK_SAYS(holding([](double right, double) { return right + 3; }), "too large by 3");
  CHECK_SAYS(holding([](double right, double) { return std::trunc(right); }), "fractions");
  CHECK_SAYS(holding([](double, double) { return 0.0; }), "same value, 0");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store(t.x, r.right(t.thread.x)); }),
             "first block's answers");
  CHECK_SAYS(of_96([](auto& r, auto& t) { r.store(t.x, t.thread.x < 25 ? r.right(t.x) : t.x); }),
             "last 7 of its 32");
}

TEST_CASE("an overflow is told by the size of the error") {
  ImitatedRun run({96}, {3}, {32});
  for (std::size_t i = 0; i < 96; ++i)
    run.output.expected[i] = 70001.0 + 1000.0 * static_cast<double>(i);
  const auto cut_to = [&](double modulus) {
    return diagnosed(run,
                     [&](auto& r, auto& t) { r.store(t.x, std::fmod(r.right(t.x), modulus)); });
  };
  CHECK_SAYS(cut_to(65536), "overflows 16 bits");
  CHECK_SAYS(cut_to(256), "overflows 8 bits");
  CHECK(cut_to(9973).empty());
}

TEST_CASE("a pattern that another cause would leave too draws no advice") {
  // As many elements as a block has threads, but not written by threadIdx.x.
  CHECK(of_96([](auto& r, auto& t) { r.store_right(t.x / 3); }).empty());
  CHECK(
      of_96([](auto& r, auto& t) { t.block.x == 1 ? r.store_right(t.thread.x) : void(); }).empty());
  // The one missing element is also the whole last block.
  CHECK(diagnosed({{65}, {3}, {32}}, [](auto& r, auto& t) {
          t.x < 64 ? r.store_right(t.x) : void();
        }).empty());
  // A grid-stride loop that makes only whole rounds.
  CHECK(diagnosed({{140}, {2}, {32}}, [](auto& r, auto& t) {
          r.store_right(t.x);
          r.store_right(t.x + 64);
        }).empty());
  // The threads have stored, but outside the array.
  CHECK(of_96([](auto& r, auto& t) { r.store(t.x + 96, 0); }).empty());

  ImitatedRun copied({1000}, {4}, {256});
  CHECK(diagnose(copied.output, copied.launches, LaunchedBy::student, FilledBy::copy) ==
        "Nothing was copied to out.");
  copied.run([&](const auto& t) { t.x < 256 ? copied.store_right(t.x) : void(); });
  CHECK(diagnose(copied.output, copied.launches, LaunchedBy::student, FilledBy::copy).empty());
}

TEST_CASE("there is no guess about noise, or from too little") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed + 1000);
    const auto blocks = static_cast<std::uint32_t>(random.whole(2, 5));
    const auto rows = static_cast<std::uint32_t>(random.whole(1, 4));
    const std::string said =
        diagnosed({{blocks * 16, rows}, {blocks, rows}, {16}, 0, seed}, [&](auto& r, auto& t) {
          const std::int64_t i = t.y * blocks * 16 + t.x;
          const std::int64_t luck = random.whole(0, 3);
          if (luck > 0) r.store(i, luck == 1 ? r.right(i) : random.real(-100, 100));
        });
    CHECK_MESSAGE(said.empty(), said);
  }
  CHECK(diagnosed({{1}, {1}, {1}}, [](auto& r, auto&) { r.store(0, 2 * r.right(0)); }).empty());
}

}  // namespace
}  // namespace workbook::testing
