// The measures and rules on what ran, and traps. A case's `mode` chooses what the one answer does.
#include <string>

#include "tests/grading/draft_cell.hpp"

namespace workbook::testing {
namespace {

const std::string kSumSpec = R"(
kernel: sum
grid: 2
block: 256
params:
  - {name: in, type: int, size: 512, role: in, random: [1, 1000]}
  - {name: out, type: int, size: 2, role: out}
  - {name: mode, type: int}
)";

const char* const kSumReference = R"(
void reference(In<int> in, Out<int> out, int) {
  for (int i = 0; i < 512; ++i) out[i / 256] += i % 256 < variable("skipped") ? 0 : in[i];
})";

const char* const kSumKernel = R"(
template <typename T> __device__ T warp_sum(T v) {
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d);
  return v;
}
template <typename T> __device__ T block_sum(T v, volatile int* s, int t) {
  v = warp_sum(v);
  __syncthreads();
  if (t % 32 == 0) s[t / 32] = v;
  __syncthreads();
  return warp_sum<T>(t < 8 ? s[t] : 0);
}
__global__ void sum(int* in, int* out, int mode) {
  __shared__ volatile int s[256];
  int t = threadIdx.x, i = blockIdx.x * 256 + t, v = mode == 5 ? atomicOr(in + i, 0) : in[i];
  s[t] = mode >= 6 && t < mode - 5 ? 0 : v;
  __syncthreads();
  if (mode == 1) for (int j = 1; t == 0 && j < 256; ++j) v += s[j];
  else if (mode == 2) v = block_sum(v, s, t);
  else if (mode == 3) v = block_sum<long long>(v, s, t);
  else if (mode == 4) {
    for (int j = 16; t < 16 && j < 256; j += 16) v += s[t + j];
    for (int spare = 0; spare < 8; ++spare) __syncthreads();
    s[t] = v;
    __syncthreads();
    for (int j = 1; t == 0 && j < 16; ++j) v += s[j];
  } else {
    for (int half = 128; half > 0; half /= 2) {
      if (t < half) s[t] = v = s[t] + s[t + half];
      __syncthreads();
    }
  }
  if (t == 0) out[blockIdx.x] = v;
})";

TEST_CASE("depth tells a tree from a loop, and an atomic counts as a read") {
  const DraftCell draft(kSumSpec + R"(
variables: {skipped: 0}
cases: [{name: m, mode: {sweep: [0, 1, 2, 3, 4, 5]}}]
show: [{text: "{tree_depth} {global_reads} {global_read_sectors} {in.thread_reads} {in.loads}"}]
rules: [{measure: tree_depth, at_most: 12.5, message: Halve it.}]
)",
                        kSumReference);
  const CellResult result = draft.grade(kSumKernel);
  const char* const shown[] = {"8 512 64 1 512",  "254 512 64 1 512", "11 512 64 1 512",
                               "11 512 64 1 512", "28 512 64 1 512",  "8 512 64 1 0"};
  for (std::size_t mode = 0; mode < std::size(shown); ++mode) {
    CHECK(result.cases.at(mode).remarks.at(0) == shown[mode]);
  }
  check_errors(result, "m, mode=3", "");
  check_errors(result, "m, mode=1", "rule:18: the number of steps");
  check_errors(result, "m, mode=1", "is 254, and may be at most 12 Halve it.");
}

TEST_CASE("a trap is explained only if no case contradicts it") {
  const std::string traps = R"(
traps:
  - {as_if: {skipped: 2}, advice: Two are left out.}
  - {as_if: {skipped: 1}, advice: "One is left out of {blocks} sums."}
  - {finding: wrong-output, says: "out[0]", when: finding.length == mode - 6, advice: By its finding.}
)";
  DraftCell draft(kSumSpec + traps + "cases: [{name: a, mode: 6}, {name: b, mode: 0}]",
                  kSumReference);
  check_errors(draft.grade(kSumKernel), "a", "One is left out of 2 sums.");
  draft.respecify(kSumSpec + traps + "cases: [{name: a, mode: 6}, {name: b, mode: 8}]");
  const CellResult result = draft.grade(kSumKernel);
  CHECK_FALSE(contains(errors_in(result, "a"), "left out"));
  check_errors(result, "b", "By its finding.");
}

const char* const kCountingProgram = R"(#include <cassert>
#include <vector>
__global__ void count(const int* votes, int* totals, int n) {
  if (threadIdx.x < n) atomicAdd(&totals[blockIdx.x * 4 + votes[blockIdx.x * n + threadIdx.x]], 1);
}
__global__ void add_one(int* totals, int vote) { ++totals[vote]; }
void tally(const int* votes, int* totals, int mode) {
  std::vector<int> copy(64), counts(8);
  int *own, *partial;
  cudaMallocManaged(&own, 256);
  cudaMalloc(&partial, 32);
  cudaMemset(partial, 0, 32);
  cudaMemset(totals, 0, 16);
  cudaMemcpy(copy.data(), votes, 256, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 64; ++i) own[63 - i] = copy[i];
  if (mode == 0) count<<<1, 64>>>(own, totals, 64);
  if (mode == 1) for (int vote : copy) add_one<<<1, 1>>>(totals, vote);
  if (mode >= 2) count<<<2, 32>>>(own, partial, 32);
  cudaMemcpy(counts.data(), partial, 32, cudaMemcpyDeviceToHost);
  for (int c = 0; c < 4; ++c) counts[c] = mode == 2 ? counts[c] + counts[c + 4] : 0;
  for (int i = 0; mode == 3 && i < 64; ++i) ++counts[own[i]];
  for (int i = 0; mode == 4 && i < 256; ++i) counts[i % 4] += own[i / 4] == i % 4;
  if (mode >= 2) cudaMemcpy(totals, counts.data(), 16, cudaMemcpyHostToDevice);
  assert(mode != 0 || copy[0] < 4);
  cudaFree(own);
  cudaFree(partial);
})";

TEST_CASE("the host may move inputs and combine what kernels made, but not compute") {
  const DraftCell draft(R"(
host: tally
params:
  - {name: votes, type: int, size: 64, role: in, random: [0, 3]}
  - {name: totals, type: int, size: 4, role: out}
  - {name: mode, type: int}
cases: [{name: m, mode: {sweep: [0, 1, 2, 3, 4]}}]
rules: [{computed_by: kernels}]
)",
                        R"(
void reference(In<int> votes, Out<int> totals, int) {
  for (int c = 0; c < 4; ++c) totals[c] = 0;
  for (int i = 0; i < 64; ++i) totals[votes[i]] += 1;
})");
  const CellResult result = draft.grade(kCountingProgram);
  const char* const expected[] = {"", "", "", "rule:7: the host computes the result",
                                  "rule:7: the host computes totals"};
  for (std::size_t mode = 0; mode < std::size(expected); ++mode) {
    check_errors(result, "m, mode=" + std::to_string(mode), expected[mode]);
  }
}

}  // namespace
}  // namespace workbook::testing
