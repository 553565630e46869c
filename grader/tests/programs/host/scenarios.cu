// Host-side bugs, and right code that looks like them, chosen by the first argument.
// A line that must draw a finding says `<- scenario kind "words"`; other scenarios must draw none.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#define SCENARIO(name) if (scenario == #name)

constexpr int N = 4096, BYTES = N * sizeof(int);
__managed__ int flags[2];

__global__ void fill(int *data, int value) { data[blockIdx.x * blockDim.x + threadIdx.x] = value; }
__global__ void total(const int *data, int *sum) { atomicAdd(sum, data[threadIdx.x]); }
__global__ void raise_flag() { flags[0] = 1; }
__global__ void wait_a_little(volatile int *flag) { for (int i = 0; i < 100 && *flag == 0; i++) {} }
__global__ void greet() { printf("from the device\n"); }
__global__ void spin(volatile int *flag) { while (*flag == 0) {} }  // <- waiting_kernel timeout "deadlock"
__global__ void count_up(volatile unsigned *count) { while (*count % 2 == 0) *count += 2; }  // <- endless_kernel timeout "--instructions"

static int deeper(int depth) { volatile char frame[512] = {}; return depth < 0 ? 0 : deeper(depth + 1) + frame[0]; }  // <- stack_overflow crash "recursion"

static void crashes(const std::string &scenario, int *device, int *managed) {
  volatile int zero = 0;
  SCENARIO(null_pointer) *(volatile int *)nullptr = 1;  // <- null_pointer crash "null pointer"
  SCENARIO(failed_assert) assert(zero == 1);  // <- failed_assert crash "aborts"
  SCENARIO(uncaught) std::vector<int>().at(1) = 0;  // <- uncaught crash "aborts"
  SCENARIO(stack_overflow) deeper(0);
  SCENARIO(endless_loop) while (zero == 0) {}  // <- endless_loop timeout "still running"
  SCENARIO(endless_copies) while (true) cudaMemset(device, 0, BYTES);  // <- endless_copies timeout "still running"
  SCENARIO(garbage) { write(3, "hello", 5); cudaDeviceSynchronize(); }
  SCENARIO(device_pointer) memset(device, 0, BYTES);  // <- device_pointer invalid-pointer "writes device, which is device memory"
  SCENARIO(past_managed) managed[16 * N] = 1;  // <- past_managed out-of-bounds "of managed, which has 16384 bytes"
  SCENARIO(freed_managed) { cudaFree(managed); zero = managed[0]; }  // <- freed_managed invalid-pointer "freed"
  SCENARIO(wild_source) cudaMemcpy(device, (void *)4096, 4, cudaMemcpyHostToDevice);  // <- wild_source crash "reads"
  SCENARIO(waiting_kernel) { cudaMemset(device, 0, 4); spin<<<1, 1>>>(device); }
  SCENARIO(endless_kernel) { cudaMemset(device, 0, 4); count_up<<<1, 1>>>((unsigned *)device); }
}

static void misuses(const std::string &scenario, int *device) {
  SCENARIO(short_malloc) cudaMemcpy(malloc(N), device, BYTES, cudaMemcpyDeviceToHost);  // <- short_malloc api-misuse "lack a sizeof"
  SCENARIO(short_vector) cudaMemcpy(device, std::vector<int>(N - 1).data(), BYTES, cudaMemcpyHostToDevice);  // <- short_vector api-misuse "a host array that has 16380"
  static int table[N - 1];
  SCENARIO(short_static) cudaMemcpy(table, device, BYTES, cudaMemcpyDeviceToHost);  // <- short_static api-misuse "a host array that has 16380"
  SCENARIO(static_tail) cudaMemcpyToSymbol(flags, &table[N - 2], 8);  // <- static_tail api-misuse "a host array that has 4"
  int host[4] = {}, *more;
  SCENARIO(short_local) cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);  // <- short_local api-misuse "a local variable that is smaller"
  SCENARIO(address_of_pointer) cudaMemcpy(device, &more, BYTES, cudaMemcpyHostToDevice);  // <- address_of_pointer api-misuse "an & before a pointer"
  SCENARIO(long_copy) cudaMemcpy(device + N - 1, host, 8, cudaMemcpyHostToDevice);  // <- long_copy api-misuse "of the destination, device,"
  SCENARIO(overlap) cudaMemcpy(device, device + 1, 8, cudaMemcpyDeviceToDevice);  // <- overlap api-misuse "overlap"
  SCENARIO(one_too_many) { cudaMallocManaged(&more, 40); more[10] = 0; cudaFree(more); }  // <- one_too_many out-of-bounds "past the end of more"
  SCENARIO(leak) cudaMalloc(&more, 40);  // <- leak note "more (40 bytes)"
  SCENARIO(over_the_limit) cudaMalloc(&more, size_t(999) << 30);  // <- over_the_limit note "--memory"
  SCENARIO(lost_print) { greet<<<1, 1>>>(); exit(0); }  // <- lost_print note "lost"
}

static void races(const std::string &scenario, int *device, int *managed, int *pinned, cudaStream_t a, cudaStream_t b) {
  SCENARIO(total_read_early) {
    total<<<1, 32, 0, a>>>(device, managed);
    volatile int early = *managed;  // <- total_read_early race "the host reads"
  }
  volatile int seen;
  SCENARIO(early_read) {
    cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, a);
    seen = pinned[N - 1];  // <- early_read race "pinned"
  }
  SCENARIO(early_reuse) {
    cudaMemcpyAsync(device, pinned, BYTES, cudaMemcpyHostToDevice, a);
    seen = pinned[0];
    pinned[0] = 1;  // <- early_reuse race "pinned"
  }
  SCENARIO(wrong_stream) {
    fill<<<1, 32, 0, a>>>(managed, 1);
    cudaStreamSynchronize(b);
    seen = managed[31];  // <- wrong_stream race "managed"
  }
  SCENARIO(after_neighbours) {
    fill<<<1, 32, 0, a>>>(managed + 64, 1);
    for (int i = 0; i <= 64; i++) seen = managed[i];  // <- after_neighbours race "managed"
  }
  SCENARIO(managed_variable) {
    raise_flag<<<1, 1>>>();
    seen = flags[0];  // <- managed_variable race "flags"
  }
  SCENARIO(early_file_write) {
    fill<<<N / 256, 256, 0, a>>>(managed, 1);
    seen = write(open("/dev/null", O_WRONLY), managed, BYTES);  // <- early_file_write race "managed"
  }
  SCENARIO(free_in_other_stream) {
    int *pooled;
    cudaMallocAsync(&pooled, BYTES, a);
    fill<<<1, 32, 0, a>>>(pooled, 1);
    cudaFreeAsync(pooled, b);  // <- free_in_other_stream race "frees pooled"
  }
  (void)seen;
}

static void right_code(const std::string &scenario, int *device, int *managed, int *pinned, cudaStream_t a, cudaStream_t b) {
  SCENARIO(untouched_bytes) {
    fill<<<1, 32, 0, a>>>(managed, 1);
    for (int i = 32; i < N; i++) managed[i] = i;
    raise_flag<<<1, 1, 0, b>>>();
    flags[1] = 2;
    cudaDeviceSynchronize();
    assert(managed[31] == 1 && managed[N - 1] == N - 1 && flags[0] + flags[1] == 3);
  }
  SCENARIO(host_sets_polled_flag) {
    wait_a_little<<<1, 1, 0, a>>>(pinned);
    *(volatile int *)pinned = 1;
    cudaDeviceSynchronize();
  }
  SCENARIO(both_read) {
    total<<<1, 32, 0, a>>>(managed, device);
    for (int i = 0; i < N; i++) assert(managed[i] == 0);
  }
  SCENARIO(files_in_the_other_half) {
    cudaMemcpyAsync(device, pinned, 100, cudaMemcpyHostToDevice, a);
    assert(fread(pinned + 25, 4, N - 25, fopen("/dev/zero", "rb")) == N - 25);
    fill<<<1, 32, 0, b>>>(managed, 1);
    assert(std::ifstream("/dev/zero").read((char *)(managed + 32), BYTES - 128));
    fill<<<1, 32, 0, b>>>(managed, 1);
    assert(std::ofstream("/dev/null").write((char *)(managed + 32), BYTES - 128).flush());
  }
  SCENARIO(waited_by_event) {
    cudaEvent_t done;
    cudaEventCreate(&done);
    fill<<<1, 32, 0, a>>>(managed, 7);
    cudaEventRecord(done, a);
    fill<<<1, 32, 0, a>>>(managed + 32, 8);
    cudaEventSynchronize(done);
    assert(managed[0] == 7);
  }
  SCENARIO(arrays_filled_exactly) {
    static int grid[N / 64][64];
    static thread_local int own[N];
    int local[N], sized_late[scenario.size()];
    const auto fetch = [&](void *to, size_t bytes) { cudaMemcpy(to, device, bytes, cudaMemcpyDeviceToHost); };
    fetch(grid[0], BYTES), fetch(grid[1], BYTES - 256), fetch(own, BYTES), fetch(local, BYTES);
    fetch(sized_late, sizeof sized_late), fetch(local + N, 0);
    std::thread([&] { int inner[N]; fetch(inner, BYTES), fetch(local, BYTES), fetch(own, BYTES); }).join();
    cudaMemcpy2D(local, 256, device, 256, 256, N / 64, cudaMemcpyDeviceToHost);
    cudaMemcpy(device, "a literal", 10, cudaMemcpyHostToDevice);
  }
  SCENARIO(regrown_heap_block) {
    void *block = realloc(malloc(N), BYTES);
    cudaMemcpy(block, device, BYTES, cudaMemcpyDeviceToHost);
    free(realloc(block, N));
    cudaMemcpy(aligned_alloc(16, BYTES), device, BYTES, cudaMemcpyDeviceToHost);
  }
  SCENARIO(atomics_on_both_sides) {
    total<<<1, 32, 0, a>>>(device, managed);
    __sync_lock_test_and_set(managed, 1);
    int seen = *managed;
    __sync_val_compare_and_swap(managed, seen, 2 * seen);
  }
  SCENARIO(pointer_kept_in_managed) {
    fill<<<1, 32, 0, a>>>(managed, 7);
    int **member = (int **)(managed + 32);
    cudaMalloc(member, 4);
    cudaFree(*member);
  }
}

__global__ void bump(int *data) { data[threadIdx.x] += 1; }  // <- managed_unwritten uninitialized "New managed memory"
__global__ void twice(int *data) { data[threadIdx.x] *= 2; }  // <- half_filled uninitialized "never wrote"
__global__ void negate(int *data) { data[threadIdx.x] = -data[threadIdx.x]; }  // <- pinned_unwritten_uploaded uninitialized "read before"
__global__ void thrice(char *data) { data[threadIdx.x] *= 3; }
__global__ void write_then_read(volatile int *data) { data[threadIdx.x] = 1; data[threadIdx.x] += 1; }

static void unwritten(const std::string &scenario, int *device) {
  int *fresh;
  SCENARIO(managed_unwritten) { cudaMallocManaged(&fresh, 4); bump<<<1, 1>>>(fresh); }
  SCENARIO(half_filled) {
    fresh = new int[64];
    for (int i = 0; i < 63; i++) fresh[i] = i;
    cudaMemcpy(device, fresh, 256, cudaMemcpyHostToDevice);
    twice<<<1, 64>>>(device);
  }
  SCENARIO(pinned_unwritten_uploaded) {
    cudaMallocHost(&fresh, 256);
    cudaMemcpy(device, fresh, 256, cudaMemcpyHostToDevice);
    negate<<<1, 64>>>(device);
  }
  SCENARIO(written_in_every_way) {
    cudaMallocManaged(&fresh, 1024);
    write_then_read<<<1, 32>>>(fresh);
    cudaMemset(fresh + 32, 0, 128);
    cudaMemcpy(fresh + 64, device, 128, cudaMemcpyDeviceToDevice);
    for (int i = 96; i < 128; i++) fresh[i] = i;
    bump<<<1, 128>>>(fresh);
    cudaFree(fresh);
    // Bytes that equal the start of the poison, before bytes that are never written.
    char *text = (char *)malloc(64);
    memcpy(text, "abcd\xce\xf1\xad", 7);
    cudaMemcpy(device, text, 64, cudaMemcpyHostToDevice);
    thrice<<<1, 7>>>((char *)device);
    cudaMemcpy(device, calloc(N, 4), BYTES, cudaMemcpyHostToDevice);
    twice<<<1, 64>>>(device);
  }
}

__device__ int table[32];
__global__ void clear(int *data) { *data = 0; }  // <- failed_allocation_used invalid-pointer "ran out of memory"
__global__ void by_pitch(int *rows, size_t pitch) { rows[blockIdx.x * pitch] = 0; }  // <- pitch_in_elements out-of-bounds "pitch is in bytes"

static void likely_mistakes(const std::string &scenario, int *device, int *managed) {
  static int back[N];
  int *more, count = -4;
  size_t pitch;
  SCENARIO(size_of_pointer) cudaMemset(device, 0, sizeof(device));  // <- size_of_pointer note "sizeof(device)"
  SCENARIO(download_in_elements) cudaMemcpy(back, device, N, cudaMemcpyDeviceToHost);  // <- download_in_elements note "lack a sizeof"
  SCENARIO(fill_with_one) cudaMemset(device, 1, N * sizeof(int));  // <- fill_with_one note "16843009"
  SCENARIO(fill_swapped) cudaMemset(device, BYTES, 0);  // <- fill_swapped note "comes before"
  SCENARIO(pitch_ignored) { cudaMallocPitch(&more, &pitch, 40, 4); cudaMemcpy(more, back, 160, cudaMemcpyHostToDevice); cudaFree(more); }  // <- pitch_ignored note "its pitch is 512"
  SCENARIO(pitch_in_elements) { cudaMallocPitch(&more, &pitch, 40, 4); by_pitch<<<4, 1>>>(more, pitch); }
  SCENARIO(symbol_as_pointer) cudaMemcpy(table, back, 128, cudaMemcpyHostToDevice);  // <- symbol_as_pointer api-misuse "cudaMemcpyToSymbol"
  SCENARIO(managed_deleted) delete[] managed;  // <- managed_deleted invalid-pointer "with cudaFree."
  SCENARIO(negative_size) cudaMalloc(&more, count * sizeof(int));  // <- negative_size api-misuse "overflowed"
  SCENARIO(failed_allocation_used) { cudaMalloc(&more, size_t(1) << 42); clear<<<1, 1>>>(more); }
  SCENARIO(sizes_that_are_meant) {
    for (int part = 0; part < 4; part++) cudaMemcpy(back + part * N / 4, device + part * N / 4, N, cudaMemcpyDeviceToHost);
    cudaMemcpy(back, device, sizeof(double), cudaMemcpyDeviceToHost);
    int pair[2];
    cudaMemcpy(pair, device, sizeof(pair), cudaMemcpyDeviceToHost);
    cudaMemset(device, 0x7f, N * sizeof(int)), cudaMemset(device, -1, N * sizeof(int)), cudaMemset(device, 1, N * sizeof(bool));
  }
}

static void false_waits(const std::string &scenario, int *device, int *pinned, cudaStream_t a) {
  static std::atomic<bool> done;
  volatile int seen;
  const auto download = [&] { cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, a); };
  SCENARIO(unchecked_query) { download(); cudaStreamQuery(a); seen = pinned[0]; }  // <- unchecked_query race "A query does not wait"
  SCENARIO(host_function) { download(); cudaLaunchHostFunc(a, [](void *) {}, nullptr); seen = pinned[0]; }  // <- host_function race "host function"
  SCENARIO(call_in_callback) { cudaLaunchHostFunc(a, [](void *) { cudaDeviceSynchronize(); }, nullptr); cudaStreamSynchronize(a); }  // <- call_in_callback api-misuse "may not call CUDA"
  int *pooled;
  SCENARIO(pooled_freed_early) { cudaMallocAsync(&pooled, BYTES, a); fill<<<1, 32, 0, a>>>(pooled, 1); cudaFree(pooled); }  // <- pooled_freed_early race "does not wait"
  SCENARIO(real_waits) {
    download();
    while (cudaStreamQuery(a) == cudaErrorNotReady) {}
    assert(cudaGetLastError() == cudaSuccess && pinned[0] == 0);
    download();
    if (cudaStreamQuery(a) != cudaSuccess) cudaStreamSynchronize(a);
    pinned[0] = 1;
    download();
    cudaLaunchHostFunc(a, [](void *data) { ++*(int *)data; done = true; }, pinned);
    while (!done) std::this_thread::yield();
    assert(pinned[0] == 1);
    cudaMallocAsync(&pooled, BYTES, a);
    cudaFree(pooled);
    // A blocking stream waits for an upload in the default stream.
    cudaMemcpy(device, std::vector<int>(N).data(), BYTES, cudaMemcpyHostToDevice);
    twice<<<1, 32, 0, a>>>(device);
  }
  (void)seen;
}

static void registered(const std::string &scenario, int *device, cudaStream_t a) {
  if (scenario.find("registered") == std::string::npos) return;
  std::vector<int> host(N - 5);
  const size_t bytes = host.size() * sizeof(int);
  volatile int seen;
  cudaHostRegister(host.data(), bytes, cudaHostRegisterDefault);
  SCENARIO(registered_read_early) { cudaMemcpyAsync(host.data(), device, bytes, cudaMemcpyDeviceToHost, a); seen = host.back(); }  // <- registered_read_early race "the host reads"
  SCENARIO(registered_in_kernel) { fill<<<1, 32, 0, a>>>(host.data(), 1); seen = host[0]; }  // <- registered_in_kernel race "the host reads"
  SCENARIO(registered_in_halves) {
    cudaMemcpyAsync(device, host.data(), 100, cudaMemcpyHostToDevice, a);
    seen = host[0];
    for (size_t i = 25; i < host.size(); i++) host[i] = 2;
    cudaMemcpyAsync(device + 25, &host[25], bytes - 100, cudaMemcpyHostToDevice, a);
    bump<<<1, 32, 0, a>>>(device);
    cudaMemcpyAsync(host.data(), device, bytes, cudaMemcpyDeviceToHost, a);
    twice<<<1, 32, 0, a>>>(host.data());
    cudaStreamSynchronize(a);
    assert(host[0] == 2 && host[31] == 6 && host.back() == 2);
  }
  cudaHostUnregister(host.data());
  (void)seen;
}

__global__ void sum_in_steps(int *data) {
  const int t = threadIdx.x;
  for (int half = 32; half > 0; half /= 2) if (t < half) { data[t] += data[t + half]; __syncthreads(); }  // <- barrier_inside_if barrier "__syncthreads"
}
__global__ void count_then_leave(int *data) {
  if (threadIdx.x >= 40) return;
  __syncthreads();
  if (atomicAdd(data, 1) == 0) printf("once\n");
}
__global__ void first_to_arrive(int *data) { if (atomicAdd(data, 1) == 0) printf("%d\n", blockIdx.x); }

static void barriers(const std::string &scenario, int *managed) {
  SCENARIO(barrier_inside_if) sum_in_steps<<<1, 64>>>(managed);
  SCENARIO(early_return) { count_then_leave<<<1, 64>>>(managed); cudaDeviceSynchronize(); printf("%d\n", *managed); }
  SCENARIO(first_block) first_to_arrive<<<4, 1>>>(managed);
}

int main(int, char **argv) {
  int *device, *managed, *pinned;
  cudaStream_t a, b;
  cudaMalloc(&device, BYTES);
  cudaMallocManaged(&managed, BYTES);
  cudaMallocHost(&pinned, BYTES);
  cudaMemset(device, 0, BYTES);
  memset(managed, 0, BYTES);
  memset(pinned, 0, BYTES);
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  printf("started\n");
  crashes(argv[1], device, managed);
  misuses(argv[1], device);
  races(argv[1], device, managed, pinned, a, b);
  unwritten(argv[1], device);
  likely_mistakes(argv[1], device, managed);
  false_waits(argv[1], device, pinned, a);
  registered(argv[1], device, a);
  barriers(argv[1], managed);
  right_code(argv[1], device, managed, pinned, a, b);
  cudaFree(device);
  cudaFree(managed);
  cudaFreeHost(pinned);
}
