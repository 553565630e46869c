// What the runtime returns for bad and borderline calls, and how a failed assert sticks.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <thread>

// The result, and whether it also became the last error.
#define SHOW(call) show(#call, call)
static void show(const char *call, cudaError_t result) {
  printf("%s: %s, last %d\n", call, cudaGetErrorName(result), int(cudaGetLastError()));
}

__constant__ int table[4];
__global__ void idle() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void insist(int value) { assert(value == 1); }

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;

static void allocations() {
  char *device, *pinned, *managed, host[64];
  void *none = host;
  SHOW(cudaMalloc(&none, 0));
  printf("zero bytes give null: %d\n", none == nullptr);
  SHOW(cudaMallocHost(&none, 0));
  SHOW(cudaMallocManaged(&none, 0));
  SHOW(cudaMalloc((void **)nullptr, 4));
  SHOW(cudaMalloc(&none, size_t(-4)));
  SHOW(cudaMallocManaged(&none, 4, 0));
  SHOW(cudaHostAlloc(&none, 4, 0x100));
  cudaMalloc(&device, 1024);
  cudaMallocHost(&pinned, 1024);
  cudaMallocManaged(&managed, 1024);
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 4));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaHostGetDevicePointer(&none, host, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(host, 0, 0));
  SHOW(cudaHostRegister(host, 64, 0));
  SHOW(cudaHostRegister(host, 64, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostRegister(pinned, 64, 0));
  SHOW(cudaStreamAttachMemAsync(0, device, 0, cudaMemAttachGlobal));
  SHOW(cudaFree(managed));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(device));
  SHOW(cudaFree(device));
}

static void copies() {
  char *device, *other, host[2048] = {}, second[64];
  cudaMalloc(&device, 1024);
  cudaMalloc(&other, 1024);
  SHOW(cudaMemcpy(nullptr, nullptr, 0, H2D));
  SHOW(cudaMemcpy(nullptr, host, 4, H2D));
  SHOW(cudaMemcpy(device, nullptr, 4, H2D));
  SHOW(cudaMemcpy(device, host, 1025, H2D));
  SHOW(cudaMemcpy(host, device + 1000, 100, D2H));
  SHOW(cudaMemcpy(host, device, 4, H2D));
  SHOW(cudaMemcpy(device, host, 4, D2H));
  SHOW(cudaMemcpy(second, host, 4, H2D));
  SHOW(cudaMemcpy(second, host, 4, D2H));
  SHOW(cudaMemcpy(second, host, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(second, host, 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy(other, device, 4, H2D));
  SHOW(cudaMemcpy(other, device, 4, D2H));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, H2D));
  SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 1, H2D));
  SHOW(cudaMemcpy2D(device, 512, host, 16, 16, 3, H2D));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(device, 0, 1025));
  SHOW(cudaMemset2D(device, 8, 0, 16, 2));
  SHOW(cudaMemcpyToSymbol(table, host, 17));
  SHOW(cudaMemcpyToSymbol(table, host, 8, 12));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, D2H));
  SHOW(cudaMemcpyToSymbol((const void *)device, host, 4));
  SHOW(cudaMemcpyToSymbol("table", host, 4));
  SHOW(cudaMemcpyFromSymbol(host, table, 4, 0, H2D));
  cudaFree(device);
  cudaFree(other);
}

static void streams_and_events() {
  cudaStream_t stream;
  cudaEvent_t fresh, untimed, recorded;
  float time;
  SHOW(cudaStreamCreateWithFlags(&stream, 4));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaEventCreateWithFlags(&fresh, 64));
  cudaEventCreate(&fresh);
  cudaEventCreate(&recorded);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(recorded);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();
  SHOW(cudaEventQuery(fresh));
  SHOW(cudaEventSynchronize(fresh));
  SHOW(cudaStreamWaitEvent(0, fresh));
  SHOW(cudaEventElapsedTime(&time, fresh, recorded));
  SHOW(cudaEventElapsedTime(&time, untimed, recorded));
  SHOW(cudaEventElapsedTime(nullptr, recorded, recorded));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
}

static void devices_and_launches() {
  int value;
  size_t limit;
  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  SHOW(cudaSetDevice(-1));
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaGetDeviceProperties(&properties, 99));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceGetLimit(&limit, cudaLimit(99)));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaFuncGetAttributes(&attributes, (const void *)copies));
  SHOW(cudaLaunchKernel((const void *)copies, 1, 1, nullptr, 0, 0));
  SHOW(cudaLaunchKernel((const void *)idle, 1, 1, nullptr, 49153, 0));
  SHOW(cudaLaunchKernel((const void *)bounded, 1, 65, nullptr, 0, 0));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  SHOW(cudaLaunchKernel((const void *)idle, 1, 1, nullptr, 65536, 0));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 16));
  SHOW(cudaLaunchKernel((const void *)idle, 1, 1, nullptr, 17, 0));
  SHOW(cudaLaunchCooperativeKernel((const void *)idle, 100000, 256, nullptr, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, idle, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, idle, 2048, 0));
  printf("blocks of 2048: %d\n", value);

  cudaSetDevice(-1);
  std::thread([] { printf("another thread's last error: %d\n", int(cudaGetLastError())); }).join();
  printf("this thread's: %d\n", int(cudaGetLastError()));
  printf("%s\n", cudaGetErrorName(cudaError_t(12345)));
}

static void after_an_assert() {
  int value;
  void *memory;
  cudaStream_t stream;
  cudaDeviceProp properties;
  insist<<<1, 1>>>(0);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaMalloc(&memory, 4));
  SHOW(cudaFree(nullptr));
  SHOW(cudaStreamCreate(&stream));
  SHOW(cudaLaunchKernel((const void *)idle, 1, 1, nullptr, 0, 0));
  SHOW(cudaGetDevice(&value));
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  SHOW(cudaSetDevice(0));
  SHOW(cudaDeviceReset());
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  allocations();
  copies();
  streams_and_events();
  devices_and_launches();
  after_an_assert();
}
