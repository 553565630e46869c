// Each kernel's first line says what the simulator must make of it:
//   // BLOCKS THREADS FINDING [WORDS]     where FINDING is a kind, `note` or `clean`
// `data` is 4096 ints, all 0, `fresh` is as many unwritten ones, and a kernel asserts its results.
#include <cooperative_groups.h>

#include <cassert>
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(int* data, int* fresh)
#define T static_cast<int>(threadIdx.x)
constexpr unsigned kAll = 0xffffffff;

// 5 1000 out-of-bounds What should the last 904 do?
KERNEL(spare_threads) { data[blockIdx.x * blockDim.x + T] = 1; }

// 1 32 out-of-bounds data[-1]
KERNEL(before_the_start) { fresh[T] = data[T - 1]; }

// 1 32 out-of-bounds unsigned
KERNEL(unsigned_wrap) { fresh[T] = data[threadIdx.x - 1 + data[0]]; }

// 1 1 out-of-bounds local array[4]
KERNEL(local_overflows_into_neighbour) {
  int a[4], b[4];
  for (int i = 0; i <= 3 + data[0]; ++i) a[i] = b[i] = data[i];
  fresh[0] = a[4 + data[1]] + b[data[2]];
}

// 1 1 invalid-pointer null
KERNEL(null_pointer) { *reinterpret_cast<int**>(data)[0] = 1; }

// 1 1 invalid-pointer freed
KERNEL(use_after_free) {
  volatile int* block = static_cast<int*>(malloc(8));
  free(const_cast<int*>(block));
  *block = 1;
}

// 1 32 uninitialized decides a branch
KERNEL(branch_on_unwritten) {
  if (fresh[T] > 0) data[T] = 1;
}

// 1 32 uninitialized decides an address
KERNEL(index_by_unwritten) { data[T] = data[32 + (fresh[T] & 7)]; }

// 1 32 uninitialized fresh[0]
KERNEL(computed_through_shared) {
  __shared__ int s[32];
  s[T] = fresh[T] + 1;
  __syncthreads();
  data[T] = s[31 - T];
}

// 1 32 clean
KERNEL(unwritten_bits_masked_off) {
  reinterpret_cast<volatile char*>(fresh)[4 * T + 1] = 7;
  data[T] = (static_cast<volatile int*>(fresh)[T] >> 8 & 0xff) * 3;
  assert(data[T] == 21);
}

// 1 32 note printed
KERNEL(print_unwritten) { printf("%d", fresh[T]); }

// 1 32 uninitialized takes no part
KERNEL(shuffle_from_exited_lane) {
  if (T >= 20) return;
  data[T] = T + __shfl_down_sync(kAll, T, 16);
}

// 1 32 clean
KERNEL(shuffles_meet_across_branches) {
  int got;
  if (T < 16) {
    got = __shfl_xor_sync(kAll, T, 16);
    data[T] = got;
  } else {
    got = __shfl_xor_sync(kAll, -T, 16);
    fresh[2 * T] = got;
  }
  assert(got == (T < 16 ? -T - 16 : T - 16));
}

// 1 64 barrier different barriers
KERNEL(two_barriers) {
  if (T < 32) {
    data[T] = 1;
    __syncthreads();
    data[T + 100] = 2;
  } else {
    fresh[T] = 1;
    __syncthreads();
    atomicAdd(data + 200, 1);
  }
}

// 1 64 clean
KERNEL(producer_and_consumer_barrier) {
  if (T < 32) {
    data[T] = T;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    assert(data[T - 32] == T - 32);
  }
}

// 1 32 race data[
KERNEL(half_warp_barrier_orders_only_its_half) {
  data[T] = T + 1;
  __syncwarp(T < 16 ? 0xffff : 0xffff0000);
  fresh[T] = data[T ^ 16];
}

// 3 64 clean
KERNEL(every_thread_takes_a_lock) {
  while (atomicCAS(data, 0, 1) != 0) {
  }
  __threadfence();
  const int before = data[1]++;
  assert(data[2 + before] == 0);
  data[2 + before] = 1;
  __threadfence();
  atomicExch(data, 0);
}

// 2 1 race data[1]
KERNEL(lock_without_fences) {
  while (atomicCAS(data, 0, 1) != 0) {
  }
  ++data[1];
  atomicExch(data, 0);
}

// 2 1 race data[1]
KERNEL(block_fence_between_blocks) {
  if (blockIdx.x == 0) {
    data[1] = 5;
    __threadfence_block();
    atomicExch(data, 1);
  } else if (atomicAdd(data, 0) == 1) {
    fresh[0] = data[1];
  }
}

__device__ void last_block_reads(int* data, int* fresh, bool fences) {
  fresh[blockIdx.x * blockDim.x + T] = T;
  if (fences) __threadfence();
  __syncthreads();
  if (!__syncthreads_or(T == 0 && atomicAdd(data, 1) == gridDim.x - 1)) return;
  __threadfence();
  data[1 + T] = fresh[T];
}

// 3 64 clean
KERNEL(all_fence_then_one_signals) { last_block_reads(data, fresh, true); }

// 3 64 race fresh[7]
KERNEL(all_but_one_fence_then_one_signals) { last_block_reads(data, fresh, T != 7); }

// 2 1 race _block
KERNEL(block_atomic_between_blocks) { atomicAdd_block(data, 1); }

// 40 32 clean
KERNEL(waits_for_a_later_block) {
  volatile int* flags = data;
  if (T != 0) return;
  const bool last = blockIdx.x + 1 == gridDim.x;
  while (!last && flags[blockIdx.x + 1] == 0) {
  }
  __threadfence();
  fresh[blockIdx.x] = last ? 1 : fresh[blockIdx.x + 1] + 1;
  assert(fresh[blockIdx.x] == gridDim.x - blockIdx.x);
  __threadfence();
  flags[blockIdx.x] = 1;
}

// 20 64 clean
KERNEL(cooperative_grid_barrier) {
  const auto grid = cooperative_groups::this_grid();
  for (int round = 1; round < 4; ++round) {
    data[grid.thread_rank()] = round;
    grid.sync();
    assert(data[grid.size() - 1 - grid.thread_rank()] == round);
    grid.sync();
  }
}

// 1 32 clean
KERNEL(stack_allocation) {
  int* squares = static_cast<int*>(alloca((T + 1) * sizeof(int)));
  for (int i = 0; i <= T; ++i) squares[i] = i * i + data[i];
  assert(squares[T / 2] == T / 2 * (T / 2));
}

__device__ __noinline__ int endless(int* data) { return data[0] == 0 ? endless(data) * data[1] + 1 : 0; }

// 1 32 crash 1024 deep
KERNEL(endless_recursion) { fresh[T] = endless(data); }

// 1 32 timeout still running
KERNEL(endless_loop) {
  while (static_cast<volatile int*>(data)[0] == 0) ++data[32 + T];
}

// 2000000000 1024 timeout blocks
KERNEL(absurd_grid) {}

// 1 1 crash data[0] == 1
KERNEL(failed_assertion) { assert(data[0] == 1); }

// 1 1 unsupported sured
KERNEL(surface_reduction) { asm volatile("sured.b.add.1d.u32.trap [%0, {0}], 1;" ::"l"(data)); }
