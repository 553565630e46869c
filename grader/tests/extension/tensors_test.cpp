// What the grader makes of tensors, with no PyTorch: python/tests/slow/pytorch has the rest.
#include <doctest/doctest.h>

#include <array>
#include <random>
#include <set>

#include "extension/serve/gap_check.hpp"
#include "extension/serve/layout.hpp"
#include "extension/serve/parameters.hpp"

namespace workbook::extension {
namespace {

std::vector<std::string> names_of(const std::string& source, const std::string& kernel, int line,
                                  std::size_t count) {
  return parameter_names(source, {.name = kernel,
                                  .where = {"k.cu", line},
                                  .parameter_bytes = std::vector<std::uint32_t>(count, 8)});
}

}  // namespace

TEST_CASE("a layout's runs cover just its elements") {
  std::mt19937 random(17);
  for (int round = 0; round < 500; ++round) {
    Layout layout{.element_bytes = 2, .rank = static_cast<std::uint32_t>(random() % 4)};
    std::set<std::uint64_t> expected = {0}, covered;
    for (std::uint32_t i = 0; i < layout.rank; ++i) {
      const auto [size, stride] = layout.dimensions[i] = {1 + random() % 4, random() % 9};
      for (const std::uint64_t start : std::set(expected)) {
        for (std::uint64_t step = 0; step < size; ++step) expected.insert(start + step * stride);
      }
    }
    for_each_run(layout, [&](std::uint64_t offset, std::uint64_t bytes) {
      for (std::uint64_t at = offset; at < offset + bytes; at += 2) covered.insert(at / 2);
    });
    REQUIRE(covered == expected);
    REQUIRE(reach_of(layout) == 2 * (*expected.rbegin() + 1));
  }
  CHECK(reach_of({.element_bytes = 8, .rank = 1, .dimensions = {{1ULL << 40, 1ULL << 40}}}) ==
        UINT64_MAX);
}

TEST_CASE("a store to a gap is found, and a load only if it lies wholly in one") {
  const Array array{"x", MemorySpace::global, 4096, 28, 4};
  const Layout rows_of_three{array.address, 4, 2, {{2, 4}, {3, 1}}};
  const SourceLine where{"k.cu", 3};
  GapCheck check;
  const auto findings_of = [&](AccessType type, std::int64_t offset, std::uint32_t bytes) {
    const std::array<std::int64_t, kWarpSize> offsets = {offset};
    check.begin_launch("k", {}, {});
    check.observe({array, type, where, 0, 0, 1, bytes, 4, offsets});
    return check.take_findings();
  };
  check.claim(array, rows_of_three);
  REQUIRE(check.has_gaps());
  CHECK(findings_of(AccessType::store, 16, 4).empty());
  CHECK(findings_of(AccessType::load, 0, 16).empty());
  CHECK(findings_of(AccessType::load, -4, 4).empty());  // The simulator's own to find.
  CHECK(findings_of(AccessType::load, 12, 4).size() == 1);
  CHECK(findings_of(AccessType::store, 0, 16).at(0).message ==
        "out-of-bounds write of x[3], which lies between the tensor's own elements");

  check.claim(array, {array.address, 4, 1, {{7, 1}}});
  CHECK_FALSE(check.has_gaps());
  check.claim(array, rows_of_three);
  CHECK(findings_of(AccessType::store, 12, 4).empty());
}

TEST_CASE("a kernel's symbol gives the sizes of what it points to") {
  const auto sizes_of = [](const char* symbol, std::size_t count) {
    return pointee_bytes({.symbol = symbol, .parameter_bytes = std::vector<std::uint32_t>(count)});
  };
  using Sizes = std::vector<std::uint32_t>;
  // template <class T> void k(const T*, c10::Half*, float4*, float**, int), for double.
  CHECK(sizes_of("_Z1kIdEvPKT_PN3c104HalfEP6float4PPfi", 5) == Sizes{8, 2, 0, 0, 0});
  CHECK(sizes_of("plain_c", 2) == Sizes{0, 0});
}

TEST_CASE("a kernel's parameters are named as its source names them") {
  using Names = std::vector<std::string>;
  const std::string source =
      "__global__ void k(int first) {}\n"
      "template <class T> __global__ void __launch_bounds__(64)\n"
      "k(const T* __restrict__ in /* a, b */, Accessor<T, Pair<int, 2>> rows, float out[4],\n"
      "  int n = limit(1, 2)) {}\n";
  CHECK(names_of(source, "k", 1, 1) == Names{"first"});
  CHECK(names_of(source, "ns::k<ns::half>", 3, 4) == Names{"in", "rows", "out", "n"});
  CHECK(names_of(source, "k", 1, 2).empty());
  CHECK(names_of(source, "k_from_macro", 1, 1).empty());
  CHECK(names_of("void k(int a", "k", 1, 1).empty());
}

}  // namespace workbook::extension
