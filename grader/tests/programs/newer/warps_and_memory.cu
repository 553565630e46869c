// redux.sync, tiles of several warps, the newer atomics, cache hints and large shared memory.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>

#include <cstdio>

namespace cg = cooperative_groups;

__managed__ int failures;
#define EXPECT(condition) \
  if (!(condition)) printf("line %d, failure %d\n", __LINE__, ++failures)

__device__ int value_of(int lane) { return (lane * 0x9e3779b9u | 0x10100) & ~0x2020u; }

__device__ void check_reductions(unsigned mask) {
  unsigned sum = 0, all = ~0u, any = 0, odd = 0, least = ~0u, most = 0;
  int lowest = INT_MAX, highest = INT_MIN;
  for (int lane = 0; lane < 32; ++lane) {
    if ((mask >> lane & 1) == 0) continue;
    const int x = value_of(lane);
    sum += x, all &= x, any |= x, odd ^= x;
    least = min(least, unsigned(x)), most = max(most, unsigned(x));
    lowest = min(lowest, x), highest = max(highest, x);
  }
  const int x = value_of(threadIdx.x);
  const unsigned u = x;
  EXPECT(__reduce_add_sync(mask, x) == int(sum));
  EXPECT(__reduce_add_sync(mask, u) == sum);
  EXPECT(__reduce_and_sync(mask, u) == all);
  EXPECT(__reduce_or_sync(mask, u) == any);
  EXPECT(__reduce_xor_sync(mask, u) == odd);
  EXPECT(__reduce_min_sync(mask, u) == least);
  EXPECT(__reduce_max_sync(mask, u) == most);
  EXPECT(__reduce_min_sync(mask, x) == lowest);
  EXPECT(__reduce_max_sync(mask, x) == highest);
}

__global__ void reductions() {
  check_reductions(~0u);
  check_reductions(0xffu << (threadIdx.x & 24));
  if (threadIdx.x % 3 == 0) check_reductions(0x49249249);
}

// The whole warp overwrites a word that it has read, with only the reduction between.
__global__ void block_sum() {
  __shared__ int partial[32];
  partial[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int sum = __reduce_add_sync(~0u, partial[31 - threadIdx.x]);
  partial[0] = sum;
  __syncthreads();
  EXPECT(partial[0] == 496);
}

__global__ void large_tiles() {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  const int sum = cg::reduce(tile, int(threadIdx.x), cg::plus<int>());
  EXPECT(sum == 2016 + 4096 * int(threadIdx.x / 64));
}

struct Sums {
  float4 four;
  float2 two;
  __nv_bfloat162 pair;
  __nv_bfloat16 one;
};

__global__ void atomics(Sums* sums, float2* own) {
  atomicAdd(&sums->four, make_float4(1, 2, 3, 4));
  atomicAdd(&sums->four.y, 1);
  atomicAdd(&sums->two, make_float2(5, 6));
  atomicAdd(&sums->pair, __floats2bfloat162_rn(1, -2));
  atomicAdd(&sums->one, __float2bfloat16(1));
  own += blockIdx.x * blockDim.x + threadIdx.x;
  *own = make_float2(7, 8);
  const float2 old = atomicAdd(own, make_float2(1, 2));
  EXPECT(old.x == 7 && old.y == 8 && own->x == 8 && own->y == 10);
}

__global__ void hints(int* word) {
  unsigned long long policy;
  int loaded, old;
  asm volatile("griddepcontrol.wait;");
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
  asm volatile("prefetch.global.L2::evict_last [%0];" ::"l"(word));
  asm volatile("st.global.L2::cache_hint.b32 [%0], 5, %1;" ::"l"(word), "l"(policy));
  asm volatile("atom.global.add.L2::cache_hint.s32 %0, [%1], 2, %2;"
               : "=r"(old)
               : "l"(word), "l"(policy));
  asm volatile("ld.global.L2::cache_hint.L2::128B.b32 %0, [%1], %2;"
               : "=r"(loaded)
               : "l"(word), "l"(policy));
  asm volatile("griddepcontrol.launch_dependents;");
  EXPECT(old == 5 && loaded == 7);
}

__global__ void reverse(int count) {
  extern __shared__ int tile[];
  for (int i = threadIdx.x; i < count; i += blockDim.x) tile[i] = i;
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x) EXPECT(tile[count - 1 - i] == count - 1 - i);
}

int main() {
  Sums* sums;
  float2* own;
  cudaMallocManaged(&sums, sizeof *sums);
  cudaMalloc(&own, 300 * sizeof *own);
  cudaMemset(sums, 0, sizeof *sums);
  reductions<<<1, 32>>>();
  block_sum<<<1, 32>>>();
  large_tiles<<<2, 256>>>();
  atomics<<<3, 100>>>(sums, own);
  hints<<<1, 1>>>(reinterpret_cast<int*>(own));
  cudaDeviceSynchronize();
  EXPECT(sums->four.x == 300 && sums->four.y == 900 && sums->four.z == 900 && sums->four.w == 1200);
  EXPECT(sums->two.x == 1500 && sums->two.y == 1800);
  // 256 + 1 is a tie in bf16, and goes back to 256.
  EXPECT(float(sums->one) == 256 && float(sums->pair.x) == 256 && float(sums->pair.y) == -512);

  int most, blocks;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  EXPECT(most == 227 << 10);
  cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 256, most);
  EXPECT(blocks == 1);
  reverse<<<2, 256, most>>>(most / sizeof(int));
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  if (failures == 0) puts("ok");
  cudaFree(sums);
  cudaFree(own);
}
