// As kernels.cu, but built with -G.
#include <cooperative_groups.h>

#define KERNEL(name) extern "C" __global__ void name(int* data, int* fresh)
#define T static_cast<int>(threadIdx.x)

__device__ void meet() { __syncthreads(); }

__device__ void meet_if_low() {
  if (T >= 32) return;
  __syncthreads();
}

// 2 64 barrier skip this barrier
KERNEL(barrier_inside_if) {
  if (T < 32) __syncthreads();
  fresh[blockIdx.x * 64 + T] = 1;
}

// 1 64 barrier skip this barrier
KERNEL(barrier_inside_else) {
  if (T < 5) {
    data[T] = 1;
  } else {
    __syncthreads();
  }
  fresh[T] = 1;
}

// 1 64 barrier skip this barrier
KERNEL(barrier_in_a_shrinking_tree) {
  for (int half = 32; half > 0; half /= 2) {
    if (T < half) __syncthreads();
  }
}

// 1 64 barrier skip this barrier
KERNEL(loop_ends_early_for_some) {
  for (int i = T; i < 100; i += 64) __syncthreads();
  fresh[T] = 1;
}

// 1 64 barrier skip this barrier
KERNEL(continue_past_the_barrier) {
  for (int i = 0; i < 2; ++i) {
    if (i * 64 + T >= 100) continue;
    meet();
  }
}

// 1 64 barrier skip this barrier
KERNEL(return_from_a_helper) {
  meet_if_low();
  fresh[T] = 1;
}

// 1 64 barrier skip this barrier
KERNEL(group_sync_inside_if) {
  const auto block = cooperative_groups::this_thread_block();
  if (T < 32) block.sync();
  block.sync();
  fresh[T] = 1;
}

// 1 64 barrier skip this barrier
KERNEL(skipped_beside_an_early_return) {
  if (T < 32) {
    __syncthreads();
    if (T == 3) return;
  }
  fresh[T] = 1;
}

// 1 64 note
KERNEL(early_return) {
  if (T >= 40) return;
  __syncthreads();
  fresh[T] = 1;
}

// 1 64 note
KERNEL(work_and_then_return) {
  if (T >= 40) {
    fresh[T] = 0;
    return;
  }
  meet();
  fresh[T] = 1;
}

// 1 64 note
KERNEL(guard_round_the_whole_kernel) {
  if (T < 40) {
    __syncthreads();
    fresh[T] = 1;
  }
}

// 1 64 note
KERNEL(other_work_in_the_else) {
  if (T < 40) {
    __syncthreads();
    fresh[T] = 1;
  } else {
    fresh[T] = 0;
  }
}

// 1 64 note
KERNEL(return_inside_a_loop) {
  for (int half = 32; half > 0; half /= 2) {
    if (T >= half) {
      data[T] = 1;
      return;
    }
    __syncthreads();
    if (T % 2 == 1) fresh[T] = half;
  }
  fresh[T] = 0;
}

// 1 64 note
KERNEL(all_skip_alike_and_some_return) {
  for (int i = 0; i < 4; ++i) {
    if (i == 3 && T >= 32) return;
    if (i % 2 == 1) __syncthreads();
    fresh[T] = i;
  }
}

// 1 64 note
KERNEL(helper_is_the_last_statement) { meet_if_low(); }

// 1 64 clean
KERNEL(others_take_no_part_in_a_named_barrier) {
  if (T < 32) asm volatile("bar.sync 1, 32;");
  if (T < 4) __syncwarp(0xf);
  fresh[T] = 1;
}
