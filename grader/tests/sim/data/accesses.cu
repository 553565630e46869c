// As kernels.cu.
#include <cuda_pipeline.h>

#include <cassert>

#define KERNEL(name) extern "C" __global__ void name(int* data, int* fresh)
#define T static_cast<int>(threadIdx.x)
#define B static_cast<int>(blockIdx.x)
constexpr unsigned kAll = 0xffffffff;

// 1 32 race need not run in step
KERNEL(lockstep_in_global_memory) {
  volatile int* v = data;
  for (int d = 16; d > 0; d /= 2) {
    if (T < d) v[T] = v[T] + v[T + d] + 1;
    if (d < data[100]) __syncwarp();
  }
}

// 1 32 race need not run in step
KERNEL(lockstep_maximum) {
  __shared__ volatile int s[32];
  s[T] = T;
  __syncthreads();
  for (int d = 16; d > 0; d /= 2) {
    if (T < d && s[T] < s[T + d]) s[T] = s[T + d];
  }
}

// 1 32 clean
KERNEL(volatile_with_warp_barriers) {
  volatile int* v = data;
  for (int d = 16; d > 0; d /= 2) {
    if (T < d) v[T] = v[T] + v[T + d] + 1;
    __syncwarp();
  }
}

// 4 1 race does not make an update atomic
KERNEL(volatile_sum_between_blocks) { *static_cast<volatile int*>(data) += 1; }

// 4 64 clean
KERNEL(volatile_flag_ends_a_search) {
  __shared__ int stop;
  volatile int* found = data;
  if (T == 0) stop = *found;
  __syncthreads();
  if (stop != 0) return;
  fresh[B * 64 + T] = 1;
  if (T == 50) *found = 1;
}

// 8 32 race calls __threadfence() before it sets the flag
KERNEL(volatile_totals_with_no_fence) {
  __shared__ bool last;
  __shared__ int totals[32];
  volatile int* parts = data;
  if (T == 0) {
    parts[B] = B;
    last = atomicAdd(data + 100, 1) == 7;
  }
  __syncthreads();
  if (!last) return;
  totals[T] = parts[T % 8];
  __syncthreads();
  fresh[T] = totals[31 - T];
}

// 2 1 race __threadfence_block() reaches only its own block
KERNEL(lock_with_block_fences) {
  while (atomicCAS(data, 0, 1) != 0) {}
  const int seen = data[1];
  if (B == 0) data[1] = seen + 1;
  fresh[B] = seen;
  __threadfence_block();
  atomicExch(data, 0);
}

__device__ __noinline__ void meet(int* word) {
  __syncthreads();
  *word = 1;
}

// 1 64 barrier different barriers
KERNEL(one_barrier_called_from_two_places) {
  if (T < 32) {
    meet(fresh + T);
    data[T] = 1;
  } else {
    data[T] = 2;
    meet(fresh + T);
  }
}

// 1 64 race loads it as read-only
KERNEL(read_only_load_before_a_write) {
  fresh[T] = __ldg(data + T);
  __syncthreads();
  data[63 - T] = 1;
}

// 1 64 clean
KERNEL(read_only_load_of_the_other_half) { data[64 + T] = __ldg(data + T) + 1; }

// 1 64 race asynchronous copy may still be writing
KERNEL(own_copy_read_before_its_wait) {
  __shared__ int s[64];
  __pipeline_memcpy_async(s + T, data + T, 4);
  __pipeline_commit();
  fresh[T] = s[T];
  __pipeline_wait_prior(0);
}

// 1 64 race asynchronous copy may still be writing
KERNEL(copy_never_committed) {
  __shared__ int s[64];
  __pipeline_memcpy_async(s + T, data + T, 4);
  __pipeline_wait_prior(0);
  fresh[T] = s[T];
}

// 1 64 race asynchronous copy may still be writing
KERNEL(wait_leaves_the_newest_group) {
  __shared__ int s[128];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(s + 64 * stage + T, data + T, 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  fresh[T] = s[T] + s[64 + T];
}

// 1 64 race
KERNEL(barrier_before_the_wait) {
  __shared__ int s[64];
  __pipeline_memcpy_async(s + T, data + T, 4);
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  fresh[T] = s[(T + 1) % 32 + T / 32 * 32];
}

// 3 64 clean
KERNEL(double_buffered_copies) {
  __shared__ alignas(16) int s[2][256];
  int* own = fresh + B * 1024;
  for (int i = T; i < 1024; i += 64) own[i] = i;
  __syncthreads();
  __pipeline_memcpy_async(&s[0][4 * T], own + 4 * T, 16);
  __pipeline_commit();
  for (int stage = 0; stage < 4; ++stage) {
    if (stage < 3) __pipeline_memcpy_async(&s[~stage & 1][4 * T], own + 256 * stage + 256 + 4 * T, 16);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    assert(s[stage & 1][255 - T] == 256 * stage + 255 - T);
    __syncthreads();
  }
}

// 1 1 clean
KERNEL(copy_fills_with_zeros_past_the_end) {
  __shared__ alignas(16) int s[4];
  fresh[4092] = 7;
  __pipeline_memcpy_async(s, fresh + 4092, 16, 12);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  assert(s[0] == 7 && s[1] == 0 && s[3] == 0);
}

// 1 32 uninitialized fresh[0]
KERNEL(copy_carries_unwritten_bytes) {
  __shared__ int s[32];
  __pipeline_memcpy_async(s + T, fresh + T, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  data[T] = s[T] + 1;
}

// 1 32 uninitialized
KERNEL(unwritten_times_256) { data[T] = fresh[T] * 256; }

// 1 32 uninitialized
KERNEL(unwritten_halved) { data[T] = static_cast<unsigned>(fresh[T]) / 2; }

// 1 32 barrier width 64
KERNEL(shuffle_wider_than_a_warp) { fresh[T] = __shfl_down_sync(kAll, T, 1, 64); }

// 1 32 barrier width 0
KERNEL(shuffle_of_no_width) { fresh[T] = __shfl_up_sync(kAll, T, 1, data[0]); }

// 1 32 clean
KERNEL(shuffle_of_every_good_width) {
  for (int width = 1; width <= 32; width *= 2) {
    assert(__shfl_sync(kAll, T, 0, width) == T / width * width);
  }
}

// 1 32 clean
KERNEL(inline_shuffle_with_any_control_word) {
  asm("shfl.sync.down.b32 %0, %1, 1, %2, -1;" : "=r"(fresh[T]) : "r"(T), "r"(data[0] - 225));
}

// 1 96 clean
KERNEL(producer_and_consumers_on_named_barriers) {
  __shared__ int s[32];
  for (int round = 0; round < 5; ++round) {
    if (T < 32) {
      if (round > 0) asm volatile("bar.sync 2, 96;" ::: "memory");
      s[T] = round;
      asm volatile("bar.arrive 1, 96;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 96;" ::: "memory");
      assert(s[31 - T % 32] == round);
      if (round < 4) asm volatile("bar.arrive 2, 96;" ::: "memory");
    }
  }
}

// 1 96 race
KERNEL(third_warp_left_out_of_a_named_barrier) {
  __shared__ int s[32];
  if (T < 32) s[T] = 1;
  __syncthreads();
  fresh[T] = s[T % 32];
  if (T >= 32 && T < 64) return;
  asm volatile("bar.sync 1, 64;" ::: "memory");
  if (T < 32) s[T] = 2;
}
