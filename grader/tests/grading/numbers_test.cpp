#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "grading/comparison.hpp"
#include "grading/reference.hpp"
#include "grading/scalars.hpp"
#include "tests/grading/draft_cell.hpp"

namespace workbook::testing {
namespace {

const char* const kDotSpec = R"(
host: dot
params:
  - {name: a, type: float, size: n, role: in, random: [low, 1]}
  - {name: b, type: float, size: n, role: in, random: [low, 1]}
  - {name: sum, type: float, size: 1, role: out}
  - {name: doubled, type: float, size: n, role: out}
  - {name: starts, type: int, size: 9, role: in, pattern: offsets, random: [0, 50]}
  - {name: order, type: short, size: 9, role: in, pattern: permutation}
  - {name: n, type: int}
cases:
  - {name: sum, n: {sweep: [2, 8, 100, 5000, 100000]}, low: {sweep: [-1, 0]}}
)";

const char* const kDotReference = R"(
void reference(In<float> a, In<float> b, Out<float> sum, Out<float> doubled, In<int>, In<short>, int n) {
  for (int i = 0; i < n; ++i) {
    sum[0] += a[i] * b[i];
    if (doubled.wanted(i)) doubled[i] = 2 * a[i];
  }
})";

template <class T>
std::vector<T> values_in(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

bool floats_pass(const Workload& workload, std::size_t output, const std::vector<float>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return Comparison(workload, output, {.bytes = {bytes.begin(), bytes.end()}}).passed();
}

float tree_sum(std::span<const float> terms) {
  const std::size_t half = terms.size() / 2;
  return half == 0 ? terms[0] : tree_sum(terms.first(half)) + tree_sum(terms.subspan(half));
}

float through_half(float value) {
  std::byte bits[2];
  store_scalar(bits, Scalar::f16, value);
  return static_cast<float>(load_scalar(bits, Scalar::f16));
}

TEST_CASE("a sum passes in any order, fused or not, and half precision does not") {
  const DraftCell draft(kDotSpec, kDotReference);
  const Reference reference(draft.cell);
  int short_sums = 0, halves_caught = 0;
  for (const Case& each : draft.cell.cases) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      INFO(each.name, " with seed ", seed);
      const Workload workload = make_workload(draft.cell, reference, each, seed);
      const auto a = values_in<float>(workload.inputs[0]), b = values_in<float>(workload.inputs[1]);
      std::vector<float> terms;
      float fused = 0, halves = 0;
      for (std::size_t i = 0; i < a.size(); ++i) {
        terms.push_back(a[i] * b[i]);
        fused = std::fma(a[i], b[i], fused);
        halves += through_half(a[i]) * through_half(b[i]);
      }
      for (const float right :
           {fused, tree_sum(terms), std::accumulate(terms.begin(), terms.end(), 0.0F),
            std::accumulate(terms.rbegin(), terms.rend(), 0.0F)}) {
        CHECK(floats_pass(workload, 2, {right}));
      }
      for (const float wrong : {0.0F, NAN, INFINITY, -fused})
        CHECK_FALSE(floats_pass(workload, 2, {wrong}));
      if (a.size() > 8) continue;
      ++short_sums;
      halves_caught += static_cast<int>(!floats_pass(workload, 2, {halves}));
    }
  }
  CHECK(halves_caught >= short_sums - 1);
}

TEST_CASE("eight ulp pass, and forty do not") {
  const DraftCell draft(kDotSpec, kDotReference);
  const Workload workload =
      make_workload(draft.cell, Reference(draft.cell), draft.cell.cases[4], 1);
  std::vector<float> doubled = values_in<float>(workload.inputs[0]);
  for (float& value : doubled) value *= 2;
  for (int ulp = 1; ulp <= 40; ++ulp) {
    for (float& value : doubled) value = std::nextafter(value, 0.0F);
    if (ulp == 8) CHECK(floats_pass(workload, 3, doubled));
  }
  CHECK_FALSE(floats_pass(workload, 3, doubled));
}

TEST_CASE("a sample checks some thousands of elements") {
  const DraftCell draft(kDotSpec, kDotReference);
  const Workload workload = make_workload(draft.cell, Reference(draft.cell),
                                          draft.cell.cases.back(), 1, Coverage::sample);
  const auto& marks = workload.expected[3].marks;
  const auto computed = std::count(marks.begin(), marks.end(), reference_abi::computed);
  CHECK((computed > 8000 && computed < 17000));
  CHECK_FALSE(floats_pass(workload, 3, std::vector<float>(marks.size())));
}

TEST_CASE("inputs have their patterns, and are the same on every machine") {
  const DraftCell draft(kDotSpec, kDotReference);
  const Workload workload =
      make_workload(draft.cell, Reference(draft.cell), draft.cell.cases[0], 1);
  const auto starts = values_in<int>(workload.inputs[4]);
  CHECK(
      (std::is_sorted(starts.begin(), starts.end()) && starts.front() == 0 && starts.back() == 50));
  // Worked out apart from the grader, from SHA-256 and SplitMix64.
  CHECK(values_in<float>(workload.inputs[0]) == std::vector<float>{-0.570592165F, 0.151150987F});
  CHECK(values_in<short>(workload.inputs[5]) == std::vector<short>{1, 4, 0, 5, 3, 7, 2, 8, 6});
}

TEST_CASE("every finite half survives a round trip") {
  int changed = 0;
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    const auto value = static_cast<float>(reference_abi::half_value(bits));
    changed += static_cast<int>(through_half(value) != value || through_half(-value) != -value);
  }
  CHECK(changed == 0);
  CHECK(through_half(1.0F + 0x1p-11F) == 1.0F);
  CHECK(through_half(2.0F - 0x1p-12F) == 2.0F);
}

}  // namespace
}  // namespace workbook::testing
