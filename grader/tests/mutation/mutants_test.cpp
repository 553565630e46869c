#include "mutation/mutants.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "course/random.hpp"
#include "text/strings.hpp"

namespace workbook::mutation {
namespace {

constexpr std::string_view kExample = R"(#define TILE 16
constexpr int kBlock = 256;  // 1 + 1
template <int kCount>
__device__ float least(const Pair* pairs) {
  float low = INFINITY;
  for (int i = 0; i < kCount; ++i) low = fminf(low, reinterpret_cast<const float*>(pairs)[i]);
  return low;
}
__global__ void count(const int* in, int* total, int width, int height) {
  int x = blockIdx.x * blockDim.x, sum = 0;
  int seen = 0;
  if (x >= width || threadIdx.y >= height) return;
  __syncthreads();
  seen += x < 3 ? in[x] : 0;
  __syncthreads();
  atomicAdd(total, seen);
}
void launch(const int* in, int* total, int n) { count<<<n, kBlock>>>(in, total, n, n); }
)";

std::set<std::string> names_of_mutants(std::string_view source) {
  std::set<std::string> names;
  for (const Mutant& mutant : mutants_of(source, {"launch", {{2, 7}}}))
    CHECK_MESSAGE(names.insert(mutant.name).second, mutant.name);
  return names;
}

TEST_CASE("each kind of mutation is made") {
  const std::set<std::string> names = names_of_mutants(kExample);
  for (const char* expected : {
           "#define TILE {16 => 17}",
           "constexpr int kBlock = {256 => 255};",
           "least: float low = {INFINITY => 1e4f};",
           "count: int x = blockIdx.x {* => +} blockDim.x, sum = 0;",
           "count: int x = blockIdx.x * blockDim.{x => y}, sum = 0;",
           "count: {int => short} seen = 0;",
           "count: if (x {>= => >} width || threadIdx.y >= height) return;",
           "count: if (x >= {width => height} || threadIdx.y >= height) return;",
           "count: if (x >= width || {threadIdx.y >= height => false}) return;",
           "count: if (x >= width || threadIdx.y >= height) {return => nothing};",
           "count: {__syncthreads() => nothing};",
           "count: {__syncthreads() => nothing}; #2",
           "count: {__syncthreads => __syncwarp}();",
           "count: seen += {x < 3 => true} ? in[x] : 0;",
           "count: {atomicAdd => not atomic}(total, seen);",
           "launch: {n => hard-coded}",
       }) {
    CHECK_MESSAGE(names.contains(expected), expected);
  }
  const auto some_name_has = [&](std::string_view part) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
      return name.find(part) != std::string::npos;
    });
  };
  CHECK(some_name_has("{i < kCount => at most 2 rounds}"));
  CHECK(some_name_has("{fminf(low, reinterpret_cast<const float*>(pairs)[i]) => low}"));
  CHECK(some_name_has("<<<{n, kBlock => kBlock, n}>>>"));
  for (const char* no_operator : {"Pair{*", "float{*", "cast{<", "{> =>", "{int seen = 0 =>"})
    CHECK_FALSE_MESSAGE(some_name_has(no_operator), no_operator);
}

TEST_CASE("a mutant keeps its name when lines move and comments change") {
  const std::string moved = "// A comment.\n\n" + replace_all(kExample, ";\n", ";  /* 2 */\n\n");
  CHECK(names_of_mutants(moved) == names_of_mutants(kExample));
}

TEST_CASE("only a change inside a kernel or device function leaves the host's code alone") {
  for (const Mutant& mutant : mutants_of(kExample, {})) {
    CHECK_MESSAGE(mutant.device_only ==
                      (mutant.name.starts_with("count:") || mutant.name.starts_with("least:")),
                  mutant.name);
  }
}

TEST_CASE("a source with pieces cut out still gives mutants that differ from it") {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    std::string source(kExample);
    for (int cut = 0; cut < 4; ++cut) {
      source.erase(random.whole(0, static_cast<std::int64_t>(source.size()) - 1),
                   random.whole(1, 30));
    }
    const std::vector<Mutant> mutants = mutants_of(source, {"launch", {{2, 7}}});
    CHECK(std::none_of(mutants.begin(), mutants.end(),
                       [&](const Mutant& mutant) { return mutant.source == source; }));
  }
}

}  // namespace
}  // namespace workbook::mutation
