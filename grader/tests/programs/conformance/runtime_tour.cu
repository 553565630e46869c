// The rest of the runtime API, used rightly. It prints only what is the same on every card.
#include <cuda_profiler_api.h>

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#define CHECK(call) \
  do { if (cudaError_t e_ = (call)) { printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); exit(1); } } while (0)

constexpr int N = 256, BYTES = N * sizeof(int);
__device__ int counter = 5;
__constant__ int offsets[4];

__global__ void add(int *data, int amount) { data[threadIdx.x] += amount; }
__global__ void count() { counter += offsets[2]; }
__global__ void __launch_bounds__(128) tiled(int *data) {
  __shared__ int tile[128];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[127 - threadIdx.x];
}

static void describe(const char *name, const void *pointer) {
  cudaPointerAttributes a;
  CHECK(cudaPointerGetAttributes(&a, pointer));
  printf("%s: type %d, device %d, on device %d, on host %d\n", name, int(a.type), a.device,
         a.devicePointer != nullptr, a.hostPointer != nullptr);
}

static void properties() {
  cudaDeviceProp p;
  CHECK(cudaGetDeviceProperties(&p, 0));
  const struct { size_t member; cudaDeviceAttr attribute; } pairs[] = {
      {p.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock},
      {size_t(p.maxGridSize[2]), cudaDevAttrMaxGridDimZ},
      {p.totalConstMem, cudaDevAttrTotalConstantMemory},
      {size_t(p.minor), cudaDevAttrComputeCapabilityMinor},
      {size_t(p.multiProcessorCount), cudaDevAttrMultiProcessorCount},
      {size_t(p.canMapHostMemory), cudaDevAttrCanMapHostMemory},
      {size_t(p.maxTexture3D[2]), cudaDevAttrMaxTexture3DDepth},
      {p.surfaceAlignment, cudaDevAttrSurfaceAlignment},
      {size_t(p.memoryBusWidth), cudaDevAttrGlobalMemoryBusWidth},
      {size_t(p.maxThreadsPerMultiProcessor), cudaDevAttrMaxThreadsPerMultiProcessor},
      {p.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor},
      {size_t(p.concurrentManagedAccess), cudaDevAttrConcurrentManagedAccess},
      {p.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin},
      {size_t(p.maxBlocksPerMultiProcessor), cudaDevAttrMaxBlocksPerMultiprocessor},
      {size_t(p.memoryPoolsSupported), cudaDevAttrMemoryPoolsSupported}};
  printf("properties agree with attributes:");
  for (const auto &pair : pairs) {
    int value;
    CHECK(cudaDeviceGetAttribute(&value, pair.attribute, 0));
    printf(" %d", value > 0 ? size_t(value) == pair.member : pair.member == 0);
  }
  size_t free, total;
  int version;
  CHECK(cudaMemGetInfo(&free, &total));
  CHECK(cudaRuntimeGetVersion(&version));
  printf("\nmemory %d, version %d\n", free <= total && total == p.totalGlobalMem, version == CUDART_VERSION);

  cudaFuncAttributes f;
  int grid, block, blocks;
  CHECK(cudaFuncGetAttributes(&f, tiled));
  CHECK(cudaFuncSetCacheConfig(tiled, cudaFuncCachePreferShared));
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiled));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
  printf("tiled: %zu shared, %d threads, %d dynamic, best block %d; add fills a multiprocessor %d\n",
         f.sharedSizeBytes, f.maxThreadsPerBlock, f.maxDynamicSharedSizeBytes, block,
         blocks * 256 == p.maxThreadsPerMultiProcessor);
  size_t heap;
  CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  CHECK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  printf("heap %zu\n", heap);
}

static void kinds_of_memory() {
  int *device, *pinned, *managed, *alias;
  std::vector<int> plain(N, 1), registered(N, 2);
  CHECK(cudaMalloc(&device, BYTES));
  CHECK(cudaMallocHost(&pinned, BYTES));
  CHECK(cudaMallocManaged(&managed, BYTES));
  CHECK(cudaHostRegister(registered.data(), BYTES, cudaHostRegisterMapped));
  describe("device", device + 3);
  describe("pinned", pinned);
  describe("managed", managed);
  describe("registered", registered.data());
  describe("plain", plain.data());

  CHECK(cudaHostGetDevicePointer(&alias, registered.data(), 0));
  add<<<1, N>>>(alias, 10);
  CHECK(cudaMemcpyAsync(device, registered.data(), BYTES, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(managed, device, BYTES, cudaMemcpyDefault));
#if CUDART_VERSION >= 13000
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0}, cpu{cudaMemLocationTypeHost, 0};
#define PREFETCH(where, stream) cudaMemPrefetchAsync(managed, BYTES, where, 0, stream)
#else
  const int gpu = 0, cpu = cudaCpuDeviceId;
#define PREFETCH(where, stream) cudaMemPrefetchAsync(managed, BYTES, where, stream)
#endif
  cudaStream_t stream;
  int least, greatest, priority;
  CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, -100));
  CHECK(cudaStreamGetPriority(stream, &priority));
  CHECK(cudaMemAdvise(managed, BYTES, cudaMemAdviseSetPreferredLocation, gpu));
  CHECK(cudaStreamAttachMemAsync(stream, managed));
  CHECK(PREFETCH(gpu, stream));
  add<<<1, N, 0, stream>>>(managed, 100);
  CHECK(PREFETCH(cpu, stream));
  CHECK(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t status, void *data) {
    printf("callback: status %d, sees %d\n", int(status), static_cast<int *>(data)[7]);
  }, managed, 0));
  CHECK(cudaStreamSynchronize(stream));
  printf("registered %d, priority clamped %d\n", registered[7], priority == greatest);

  int *pooled;
  CHECK(cudaMallocAsync(&pooled, BYTES, stream));
  CHECK(cudaMemsetAsync(pooled, 0, BYTES, stream));
  int amount = 3;
  void *arguments[] = {&pooled, &amount};
  CHECK(cudaLaunchKernel((const void *)add, 1, N, arguments, 0, stream));
  CHECK(cudaLaunchCooperativeKernel((const void *)add, 1, N, arguments, 0, stream));
  cudaLaunchConfig_t config = {dim3(1), dim3(N), 0, stream};
  CHECK(cudaLaunchKernelEx(&config, add, pooled, 1000));
  CHECK(cudaMemcpyAsync(pinned, pooled, BYTES, cudaMemcpyDeviceToHost, stream));
  CHECK(cudaFreeAsync(pooled, stream));
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
  printf("pooled %d\n", pinned[N - 1]);
  CHECK(cudaStreamDestroy(stream));
  CHECK(cudaHostUnregister(registered.data()));
  CHECK(cudaFreeHost(pinned));
  CHECK(cudaFree(managed));
  CHECK(cudaFree(device));
}

static void host_threads() {
  int results[4];
  std::vector<std::thread> threads;
  for (int t = 0; t < 4; t++) {
    threads.emplace_back([t, &results] {
      int *data;
      CHECK(cudaMallocManaged(&data, BYTES));
      for (int i = 0; i < N; i++) data[i] = 0;
      for (int round = 0; round < 50; round++) {
        add<<<1, N, 0, cudaStreamPerThread>>>(data, t);
        CHECK(cudaStreamSynchronize(cudaStreamPerThread));
        data[9]++;
      }
      results[t] = data[9];
      CHECK(cudaFree(data));
    });
  }
  for (std::thread &thread : threads) thread.join();
  printf("threads: %d %d %d %d\n", results[0], results[1], results[2], results[3]);
}

static void symbols_and_reset() {
  int seven = 7, value;
  CHECK(cudaMemcpyToSymbolAsync(offsets, &seven, sizeof seven, 2 * sizeof(int)));
  count<<<1, 1>>>();
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  printf("counter %d\n", value);
  CHECK(cudaDeviceReset());
  count<<<1, 1>>>();
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  printf("after a reset %d\n", value);
}

int main() {
  CHECK(cudaSetDeviceFlags(cudaDeviceMapHost));
  CHECK(cudaProfilerStart());
  properties();
  kinds_of_memory();
  host_threads();
  CHECK(cudaProfilerStop());
  symbols_and_reset();
}
